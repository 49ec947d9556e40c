#pragma once

#include <string>

#include "report/result.h"

namespace unwedge::report {

// A suite for each file. A finding is a failure; bad input and a check without a verdict are errors.
std::string render_junit(const CheckReport& report);
std::string render_junit(const TestReport& report);

}  // namespace unwedge::report
