#pragma once

#include <vector>

#include "commands/check/check.h"
#include "explain/explanation.h"
#include "system/finding.h"

namespace unwedge {

/// Explains what the prover found, as `check` would. Each search that this takes is bounded, so in a large
/// system the parts that need all of its states are left out, and a warning says so. If the finding's end is
/// worse for another property, the explanation is of that one.
Explanation explanation_of(const System& system, Finding finding, const CheckOptions& options,
                           std::vector<Warning>& warnings);

}  // namespace unwedge
