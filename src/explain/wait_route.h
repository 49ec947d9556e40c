#pragma once

#include <vector>

#include "explain/wait_graph.h"

namespace unwedge {

/// The one route through a wait graph that a report shows: from the root into a cycle, or to a dead end.
struct WaitRoute {
  /// It starts with a link of the property.
  std::vector<const WaitGraph::Link*> lead_in;
  /// From the step that the lead-in ends in, back to it. Empty if the lead-in ends in a dead end.
  std::vector<const WaitGraph::Link*> cycle;
};

/// Prefers a cycle, but not one through a step that a dead end blocks as well: breaking that cycle would
/// not help.
WaitRoute choose_route(const WaitGraph& graph);

}  // namespace unwedge
