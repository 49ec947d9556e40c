#pragma once

#include <string>

#include "commands/check/check.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

/// For a check that met a limit: which source lines the states come from, and what to try.
std::string advice_on_size(const System& system, const Outcome& outcome, const CheckOptions& options);

}  // namespace unwedge
