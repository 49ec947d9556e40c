#pragma once

#include <string>
#include <string_view>

#include "commands/compare/result.h"

namespace unwedge::report {

/// The formats are text, json and markdown (or md).
std::string render(const CompareReport& report, std::string_view format);

}  // namespace unwedge::report
