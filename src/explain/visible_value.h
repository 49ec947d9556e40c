#pragma once

#include <optional>

#include "report/result.h"
#include "system/system.h"

namespace unwedge {

/// A variable's value as a report shows it. Absent unless a user declared the variable.
std::optional<report::Binding> visible_value(const System& system, VariableId variable, Value value);

}  // namespace unwedge
