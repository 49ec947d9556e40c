#pragma once

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"
#include "system/system.h"

namespace unwedge::lower {

/// The variable takes its instance and its place in the order from `owner`.
VariableId add_variable(Draft& draft, const Symbol& owner, Variable variable);
ExprId read(Draft& draft, VariableId variable);
ExprId equals(Draft& draft, VariableId variable, Value value);
Effect assignment(Draft& draft, VariableId variable, Value value, Span span);

Term declare_var(Draft& draft, Symbol& symbol);
Term declare_states(Draft& draft, Symbol& symbol);
Term declare_mutex(Draft& draft, Symbol& symbol);
Term declare_cache(Draft& draft, Symbol& symbol);

/// The variables of a `var`: one, or an array's.
std::vector<VariableId> variables_of(const Term& term);

}  // namespace unwedge::lower
