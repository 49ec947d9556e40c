#pragma once

#include "commands/inputs.h"
#include "commands/lint/result.h"

namespace unwedge {

/// Finds every mistake that `check` and `test` would refuse, without searching. If there is none, it looks
/// for what is likely to be one. A file that did not load might have cleared those.
LintReport lint_all(const Selection& selection);

}  // namespace unwedge
