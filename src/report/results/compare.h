#pragma once

#include <string>

#include "commands/compare/result.h"

namespace unwedge::report {

/// "still broken"
std::string name_of(Comparison::Outcome outcome);

}  // namespace unwedge::report
