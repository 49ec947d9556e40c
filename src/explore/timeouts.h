#pragma once

// A timeout stands for a timer that is long beside the system's other work, so it is enabled only in a
// quiet state: one that lies in an end of the system without timeouts. "When nothing else is enabled" would
// be wrong, since a reconcile loop always is. Whether a state is quiet depends on that state alone, so the
// quiet states are collected first, in waves: search without timeouts, find the ends, fire the timeouts
// there, and go on from what they lead to. The search proper then treats "is quiet" as one more guard.

#include "explore/search.h"

namespace unwedge {

bool has_timeouts(const System& system);

/// Adds to `quiet` each quiet state that can be reached from the starts stored in `space`, and in which
/// a timeout could fire. After LimitReached it holds some of them.
void collect_quiet_states(StateSpace& space, SearchOptions options, StateStore& quiet);

}  // namespace unwedge
