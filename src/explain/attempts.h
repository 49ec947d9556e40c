#pragma once

// What a hung system is visibly trying to do. A step such as `unload` often has a twin, `unload_fails`, with
// the opposite condition. While the twin keeps running, the step is being attempted, and a reader expects the
// explanation to go through it.

#include <set>

#include "explain/local_search.h"
#include "explain/wait_graph.h"
#include "system/system.h"

namespace unwedge {

/// The steps of the graph that are being attempted.
std::set<StepId> find_attempts(const ExplainContext& context, const WaitGraph& graph);

}  // namespace unwedge
