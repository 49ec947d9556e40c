#pragma once

#include "commands/conform/follow.h"
#include "commands/conform/log_events.h"
#include "commands/conform/observed_graph.h"
#include "commands/conform/result.h"

namespace unwedge::conform {

/// For a follower that did not reach the end: the event that no state explains, why, and what the system
/// could have done there.
LogMismatch describe_mismatch(ObservedGraph& graph, const Follower& follower);

}  // namespace unwedge::conform
