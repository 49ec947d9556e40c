#pragma once

// From the text of flags to what the library takes. All of these throw InputError.

#include <cstdint>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "commands/check/check.h"
#include "commands/inputs.h"
#include "commands/shard.h"
#include "system/system.h"

namespace unwedge::cli {

/// As many as an indexed Job of Kubernetes can run at once.
inline constexpr int kMostShards = 100'000;

std::uint64_t number_of(const std::string& flag, const std::string& text, std::uint64_t least,
                        std::uint64_t most);
/// The same, from 1.
std::uint64_t count_of(const std::string& flag, const std::string& text, std::uint64_t most);
Shard shard_of(const std::string& text);
/// Each is NAME=VALUE.
std::vector<Setting> settings_of(const std::string& flag, const std::vector<std::string>& texts);
Selection selection_of(const Arguments& arguments);
/// From here on, a first Ctrl-C ends the search as incomplete, and a second ends the program.
CheckOptions check_options_of(const Arguments& arguments);

}  // namespace unwedge::cli
