#pragma once

#include <string>
#include <vector>

#include "system/system.h"

namespace unwedge {

/// A value as the user would write it: "true", "3", "Gone".
std::string describe_value(const System& system, VariableId variable, Value value);

/// The condition under which the expression has the `wanted` truth, in the spec language and with
/// full paths: "plugin is not Gone". A long list is cut short. `expressions` is the system's, or a copy
/// with more in it.
std::string describe_condition(const System& system, const Expressions& expressions, ExprId condition,
                               bool wanted = true, IndexStyle indexes = IndexStyle::Kept);

/// The variables, `def`s, instances and processes that the description of the condition mentions.
std::vector<QualifiedName> names_in(const System& system, const Expressions& expressions, ExprId condition);

}  // namespace unwedge
