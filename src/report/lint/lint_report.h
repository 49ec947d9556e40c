#pragma once

#include <string>
#include <string_view>

#include "commands/lint/result.h"

namespace unwedge::report {

/// The formats are text, which only counts, json, sarif and junit.
std::string render(const LintReport& report, std::string_view format);

}  // namespace unwedge::report
