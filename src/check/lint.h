#pragma once

#include "check/inputs.h"
#include "report/result.h"

namespace unwedge {

/// Finds every mistake that `check` and `test` would refuse, without searching. The report has the files
/// and the errors, and no results.
report::CheckReport lint_all(const Selection& selection);

}  // namespace unwedge
