#pragma once

#include <string>

#include "commands/check/result.h"

namespace unwedge::report {

/// The file, scenario and options of a result, as the arguments of a command.
std::string selecting_arguments(const CheckResult& result);

/// The `unwedge check` command that gives this result, on one line and quoted for a shell.
std::string reproducing_command(const CheckResult& result);

}  // namespace unwedge::report
