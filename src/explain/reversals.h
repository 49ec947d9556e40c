#pragma once

// A chain of waits can be true link by link and still absurd: to finish removing something, it asks for the
// thing to be put back. Such a link wants the opposite of what an earlier step of the chain needs and has, or
// wants a step that has done its work to be wound back and run again.

#include <vector>

#include "explain/local_search.h"
#include "explain/trace_history.h"
#include "explain/wait_route.h"
#include "system/expression.h"

namespace unwedge {

/// The conditions of the route's links that go backwards. `history` may be null.
std::vector<ExprId> find_reversals(const ExplainContext& context, const WaitRoute& route,
                                   const TraceHistory* history);

}  // namespace unwedge
