#pragma once

#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

#include "explore/exploration.h"

namespace unwedge {

/// From which states the system's own steps can still reach a good end. An unreduced exploration has the
/// answer in its graph. After a reduced one, each question takes a reduced search of its own.
class Prospects {
 public:
  /// The exploration must have been exhaustive.
  Prospects(Exploration& exploration, unsigned threads);

  /// The state must be reachable.
  bool can_end_well(const State& state);
  /// A walk to a good end, from a state that has one. Without reductions it is a shortest one.
  std::vector<StepId> lucky_walk(const State& from);

 private:
  enum class Mark : std::uint8_t { Unknown, Open, Hopeful, Doomed };

  bool search_graph(StateId state);
  std::unique_ptr<Exploration> explore_from(const State& state);

  Exploration& exploration_;
  const Ends& ends_;
  unsigned threads_;
  bool is_reduced_;
  std::pmr::vector<Mark> marks_;
  std::optional<System> own_steps_;
  std::shared_ptr<const Model> own_model_;
};

bool has_good_end(const Ends& ends);

}  // namespace unwedge
