#pragma once

#include <string>

#include "commands/check/result.h"
#include "commands/test/result.h"

namespace unwedge::report {

// For a terminal. Errors are not included: they go to standard error.
std::string render_text(const CheckResult& result);
std::string render_text(const CheckReport& report);
std::string render_text(const TestReport& report);
/// Without the first line, for a report that has a title of its own.
std::string render_untitled_text(const CheckResult& result);

}  // namespace unwedge::report
