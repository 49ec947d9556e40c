#pragma once

#include <string>

#include "system/system.h"

namespace unwedge {

/// The system as one loop of atomic rules, with the same reachable states. Assertions fail where the verdict
/// would be `violation` or `invalid`, and in a deadlock where no step is enabled. Ends in which something
/// keeps running are beyond Promela. Throws InputError for a system that Promela cannot express.
std::string to_promela(const System& system);

}  // namespace unwedge
