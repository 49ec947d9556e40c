#pragma once

#include <vector>

#include "system/system.h"

namespace unwedge {

/// Makes each step of a process reset the variables that are dead after it: see slicing.h. Returns the
/// variables that are reset somewhere.
std::vector<VariableId> forget_dead_variables(System& system);

}  // namespace unwedge
