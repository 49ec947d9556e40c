#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "commands/check/check.h"
#include "system/system.h"

namespace unwedge {

/// The ways in which the proposal is asked less than the baseline: a property, a fault or fairness that it
/// drops or weakens. A property that reads differently is checked in the proposal as the baseline has it.
std::vector<Warning> weakenings(const System& baseline, const System& proposal, const CheckOptions& options);

}  // namespace unwedge
