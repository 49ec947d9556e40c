#pragma once

// Assignments to what a library component keeps for itself. They skip its rules, and all that should follow.

#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "system/system.h"

namespace unwedge::lint {

std::string message_of(const System& system, const InnerWrite& write);
std::string hint_of(const InnerWrite& write);

/// For `check`. A `lint:ignore` comment silences them here too.
std::vector<Warning> warnings_of_inner_writes(const System& system);

}  // namespace unwedge::lint
