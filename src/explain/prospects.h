#pragma once

#include <memory_resource>
#include <vector>

#include "explore/ends.h"

namespace unwedge {

/// From which states the system's own steps can still reach a good end. It looks no further than it is asked.
class Prospects {
 public:
  /// The graph must be complete.
  Prospects(StateGraph& graph, const Ends& ends);

  bool can_end_well(StateId state);
  /// A shortest walk to a good end, from a state that has one.
  std::vector<StepId> lucky_walk(StateId from);

 private:
  enum class Mark : std::uint8_t { Unknown, Open, Hopeful, Doomed };

  StateGraph& graph_;
  const Ends& ends_;
  std::pmr::vector<Mark> marks_;
};

/// For each state of a complete graph, whether the system's own steps reach it from a start.
std::vector<bool> reached_without_faults(StateGraph& graph);

}  // namespace unwedge
