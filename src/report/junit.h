#pragma once

#include <string>

#include "report/lint/lint_report.h"
#include "report/result.h"

namespace unwedge::report {

// A suite for each file. A finding is a failure; bad input and a check without a verdict are errors.
std::string render_junit(const CheckReport& report);
std::string render_junit(const TestReport& report);
std::string render_junit(const LintReport& report);

}  // namespace unwedge::report
