#pragma once

#include <vector>

#include "commands/check/check.h"
#include "commands/check/result.h"
#include "system/system.h"

namespace unwedge {

struct CheckedSystem {
  const System& system;
  const CheckResult& result;
};

/// Signs that a proposal passes by never doing the work: a trigger, a fault or the step that hung no longer
/// fires, or a goal is met all along. The proposal's result must be `ok`, and have its stats.
std::vector<Warning> doubts_about_work(const CheckedSystem& baseline, const CheckedSystem& proposal,
                                       const CheckOptions& options);

}  // namespace unwedge
