#pragma once

// Slicing removes what cannot matter, and keeps every id.
//
// A variable is relevant if a property reads it, or if a step that writes a relevant variable, or that might
// be invalid, reads it in its guard or on the way to that write. The other variables are dropped, with the
// steps that write only them. What is left moves exactly as it did, whatever the dropped part does.
//
// A variable that only one process reads is dead where that process will write it before it reads it again.
// It is set back to its initial value there, so that states which differ only in it become one.

#include <vector>

#include "system/system.h"

namespace unwedge {

struct Slice {
  std::vector<VariableId> dropped_variables;
  std::vector<StepId> dropped_steps;
  std::vector<VariableId> forgotten;

  bool empty() const { return dropped_variables.empty() && dropped_steps.empty() && forgotten.empty(); }
};

/// Slices the system in place. A dropped variable's range shrinks to one value, and a dropped step becomes a
/// dormant fault. Under weak fairness, or with timeouts, every step stays, since any of them can spin.
Slice slice(System& system);

}  // namespace unwedge
