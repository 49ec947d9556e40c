#pragma once

#include <string>

#include "report/result.h"

namespace unwedge::report {

/// The word, quoted for a shell if it has to be.
std::string shell_word(const std::string& word);

/// The file, scenario and options of a result, as the arguments of a command.
std::string selecting_arguments(const Result& result);

/// The `unwedge check` command that gives this result, on one line and quoted for a shell.
std::string reproducing_command(const Result& result);

}  // namespace unwedge::report
