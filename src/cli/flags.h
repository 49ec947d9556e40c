#pragma once

// From the text of flags to what the library takes. All of these throw InputError.

#include "check/check.h"
#include "cli/arguments.h"

namespace unwedge::cli {

/// Each is NAME=VALUE.
std::vector<Setting> settings_of(const std::string& flag, const std::vector<std::string>& texts);
Selection selection_of(const Arguments& arguments);
/// From here on, a first Ctrl-C ends the search as incomplete, and a second ends the program.
CheckOptions check_options_of(const Arguments& arguments);

}  // namespace unwedge::cli
