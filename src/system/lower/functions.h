#pragma once

// The built-in functions of expressions.

#include <optional>

#include "language/syntax.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

/// Whether a `live()` or an `old()` stands anywhere in the expression.
bool has_mark(const Expressions& pool, ExprId expr, DefinitionId mark);

/// Nothing if the call is of something else.
std::optional<Term> call_built_in(Draft& draft, const syntax::Expr& call, const Scope& scope);

}  // namespace unwedge::lower
