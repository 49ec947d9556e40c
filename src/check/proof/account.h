#pragma once

#include "explore/budget.h"
#include "report/result.h"
#include "system/finding.h"

namespace unwedge {

/// Explains what the prover found, as `check` would. Each search that this takes is bounded, so in a large
/// system the parts that need all of its states are left out, and a warning says so.
report::Finding account_of(const System& system, Finding finding, const Limits& limits,
                           std::vector<report::Warning>& warnings);

}  // namespace unwedge
