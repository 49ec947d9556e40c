#pragma once

#include <string>
#include <string_view>

#include "commands/replay/result.h"

namespace unwedge::report {

/// The formats are text and json.
std::string render(const ReplayReport& report, std::string_view format);

}  // namespace unwedge::report
