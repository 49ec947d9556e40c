#pragma once

#include "check/check.h"

namespace unwedge {

/// Checks a system with its durations, and fills in `result`, which says what is being checked. Throws
/// InputError if the system asks for weak fairness.
report::Result check_timed(const System& system, const CheckOptions& options, report::Result result);

}  // namespace unwedge
