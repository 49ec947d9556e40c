#pragma once

#include "system/lower/draft.h"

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
