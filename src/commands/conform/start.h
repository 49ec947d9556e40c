#pragma once

// Where in a log the spec's initial state is. A log that shows the creation of an object with which the spec
// starts has begun too early, and so has one with writes before `since`. The start is then the first moment
// after those at which every object that has been written looks as it does in an initial state.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/conform/observed_graph.h"
#include "commands/conform/timeline.h"
#include "kubernetes/audit/history.h"
#include "kubernetes/audit/timestamp.h"

namespace unwedge::conform {

struct Start {
  std::size_t set_up = 0;          ///< How many observations come before it.
  std::vector<NodeId> nodes;       ///< Empty if the log never gets there.
  std::vector<std::string> lacks;  ///< Then, what the log lacks when it comes nearest.
};

Start find_start(ObservedGraph& graph, std::span<const Observation> observations, std::optional<Time> since);

}  // namespace unwedge::conform
