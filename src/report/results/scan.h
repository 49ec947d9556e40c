#pragma once

#include <string>
#include <string_view>

#include "commands/scan/result.h"

namespace unwedge::report {

std::string_view name_of(ScanFinding::Level level);
/// "3 checks: 1 error, 2 warnings"
std::string tally(const ScanScenario& scenario);
/// One finding alone, for a format that quotes the text report.
std::string text_of(const ScanScenario& scenario, const ScanFinding& finding);

}  // namespace unwedge::report
