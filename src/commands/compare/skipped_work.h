#pragma once

#include "commands/check/check.h"

namespace unwedge {

struct Checked {
  const System& system;
  const CheckResult& result;
};

/// The ordinary step that the finding's goal was waiting for, or null.
const Step* hung_work(const System& system, const Explanation& finding);

/// Signs that a proposal passes by never doing the work: a trigger, a fault or the step that hung no longer
/// fires, or a goal is met all along. Any other step may fall silent, as a retry does once it is not needed.
/// The proposal's result must be `ok`, and have its stats.
std::vector<Warning> skipped_work(const Checked& baseline, const Checked& proposal,
                                  const CheckOptions& options);

}  // namespace unwedge
