#pragma once

#include <string>
#include <string_view>

#include "commands/check/result.h"
#include "commands/test/result.h"

namespace unwedge::report {

/// The formats are text, json, markdown (or md), html, sarif and junit. Throws InputError for any other.
std::string render(const CheckReport& report, std::string_view format);
/// The same, without html.
std::string render(const TestReport& report, std::string_view format);

}  // namespace unwedge::report
