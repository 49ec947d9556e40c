#pragma once

#include "check/inputs.h"
#include "report/lint/lint_report.h"

namespace unwedge {

/// Finds every mistake that `check` and `test` would refuse, without searching. If there is none, it looks
/// for what is likely to be one. A file that did not load might have cleared those.
report::LintReport lint_all(const Selection& selection);

}  // namespace unwedge
