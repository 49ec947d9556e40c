#pragma once

// Expressions that reach into something: members, indexes, calls and quantifiers.

#include <vector>

#include "language/syntax.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

/// Like evaluate, but what is reached through a reference or a run-time index stays a Choice.
Term locate(Draft& draft, const syntax::Expr& expr, const Scope& scope);
Term member_of(Draft& draft, const Term& owner, const syntax::Name& name);
Term element_of(Draft& draft, const Term& array, const syntax::Expr& index, const Scope& scope, Span span);
/// The items of an array that does not depend on the state.
std::vector<Term> elements_of(Draft& draft, const Term& array, Span span);

/// A call of `len` or of a def.
Term call(Draft& draft, const syntax::Expr& expr, const Scope& scope);
Term quantify(Draft& draft, const syntax::Expr& expr, const Scope& scope);

}  // namespace unwedge::lower
