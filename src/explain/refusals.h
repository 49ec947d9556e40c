#pragma once

// A trace ends where the hang begins, and that is often before anyone has tried the write that can never
// succeed. A reader needs to see it tried.

#include <vector>

#include "explain/explanation.h"
#include "explain/waits.h"
#include "system/interpreter.h"
#include "system/system.h"

namespace unwedge {

/// The steps from `last`, a state of the end, to the first of the waits being refused. Empty if no rule is
/// among them, or if that attempt is not near.
std::vector<TraceStep> way_to_refusal(const System& system, const State& last, const Waits& waits);

}  // namespace unwedge
