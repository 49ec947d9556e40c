#pragma once

#include "commands/replay/result.h"

namespace unwedge::report {

/// The saved step at which the replay diverges, if it diverges at one.
const SavedTrace::Step* step_at_fault(const Replay& replay);

}  // namespace unwedge::report
