#pragma once

#include <string>
#include <string_view>

#include "commands/fix/result.h"

namespace unwedge::report {

/// The formats are text, json, markdown (or md), and diff: the best proposal's alone.
std::string render(const FixReport& report, std::string_view format);

}  // namespace unwedge::report
