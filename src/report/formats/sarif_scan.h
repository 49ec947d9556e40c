#pragma once

#include <string>

#include "commands/scan/result.h"

namespace unwedge::report {

/// With no snippets: a line of a manifest may hold a secret.
std::string scan_sarif(const ScanReport& report);

}  // namespace unwedge::report
