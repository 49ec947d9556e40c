#pragma once

#include <string>

#include "commands/check/result.h"
#include "system/system.h"

namespace unwedge {

/// A result that says what is checked, and has no verdict yet.
CheckResult describe_check(const System& system);

/// "kmm.uw, scenario drain,", to begin a sentence with.
std::string subject_of_error(const System& system);
/// Throws InputError if the system has no property.
void require_property(const System& system);

}  // namespace unwedge
