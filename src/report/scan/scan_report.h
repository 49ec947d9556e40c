#pragma once

#include <string>
#include <string_view>

#include "commands/scan/result.h"

namespace unwedge::report {

/// The formats are text, json, markdown (or md), html, sarif and junit.
std::string render(const ScanReport& report, std::string_view format);

}  // namespace unwedge::report
