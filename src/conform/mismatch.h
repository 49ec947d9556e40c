#pragma once

#include "conform/retell.h"

namespace unwedge::conform {

/// For a follower that did not reach the end: the event that no state explains, why, and what the system
/// could have done there.
report::Mismatch describe_mismatch(Moves& moves, const Timeline& timeline, const Follower& follower);

}  // namespace unwedge::conform
