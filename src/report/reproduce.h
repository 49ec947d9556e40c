#pragma once

#include <string>

#include "report/result.h"

namespace unwedge::report {

/// The `unwedge check` command that gives this result, on one line and quoted for a shell.
std::string reproducing_command(const Result& result);

}  // namespace unwedge::report
