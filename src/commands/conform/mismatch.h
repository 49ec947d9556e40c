#pragma once

#include "commands/conform/retell.h"

namespace unwedge::conform {

/// For a follower that did not reach the end: the event that no state explains, why, and what the system
/// could have done there.
LogMismatch describe_mismatch(ObservedGraph& graph, const Timeline& timeline, const Follower& follower);

}  // namespace unwedge::conform
