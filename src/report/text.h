#pragma once

#include <string>

#include "report/result.h"

namespace unwedge::report {

// For a terminal. Errors are not included: they go to standard error.
std::string render_text(const Result& result);
std::string render_text(const CheckReport& report);
std::string render_text(const TestReport& report);

}  // namespace unwedge::report
