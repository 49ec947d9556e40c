#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "engines/engine.h"
#include "engines/explicit/exploration.h"
#include "engines/explicit/state_store.h"
#include "engines/follow_ups.h"
#include "engines/outcome.h"
#include "system/interpreter.h"

namespace unwedge {

/// From which states the system's own steps can still reach a good end. Its functions throw LimitReached.
class GoodEndReachability {
 public:
  /// An exhaustive, unreduced exploration has every answer in its graph.
  explicit GoodEndReachability(Exploration& exploration);
  /// Each question takes a search of its own. The engine's system must have no faults.
  GoodEndReachability(Engine& own_steps, std::uint64_t most_work);

  /// The state must be reachable.
  bool can_end_well(const State& state);
  /// A walk to a good end, from a state that has one. In a graph it is a shortest one.
  std::vector<StepId> lucky_walk(const State& from);

 private:
  enum class Mark : std::uint8_t { Unknown, Open, Hopeful, Doomed };

  bool search_graph(StateId state);
  Outcome ask(const State& state, bool with_trace);

  Exploration* exploration_ = nullptr;
  std::pmr::vector<Mark> marks_;
  Engine* engine_ = nullptr;
  FollowUps follow_ups_{0};
};

}  // namespace unwedge
