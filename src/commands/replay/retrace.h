#pragma once

// Following a saved trace by names and values alone. Steps may share a name, and the spec may have gained
// a choice of starts, so every way of following it is kept until the trace rules it out.

#include <vector>

#include "commands/check/check.h"
#include "commands/replay/result.h"
#include "engines/timed/bounds.h"
#include "system/interpreter.h"

namespace unwedge {

/// One way through the whole trace.
struct ReplayedPath {
  State last;
  State loop_start;              ///< Where the saved loop begins, if there is one.
  timed::ClockValuation clocks;  ///< If the trace is timed.

  friend auto operator<=>(const ReplayedPath&, const ReplayedPath&) = default;
};

/// Follows `replay.saved`, and fills in how far it got. There is no way if it diverges. Throws LimitReached.
std::vector<ReplayedPath> retrace(const System& system, const CheckOptions& options, Replay& replay);

}  // namespace unwedge
