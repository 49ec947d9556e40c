#pragma once

// Expressions: their types, and their flat form with constants folded.

#include <string>
#include <string_view>
#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"
#include "system/system.h"

namespace unwedge::lower {

/// `wanted` resolves bare enum members. It does not constrain the result.
Term evaluate(Draft& draft, const syntax::Expr& expr, const Scope& scope,
              const Enumeration* wanted = nullptr);
/// Fails unless the result has the type of `like`: a plain value's, or any reference's.
Term evaluate_like(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Term& like);
ExprId condition_of(Draft& draft, const syntax::Expr& expr, const Scope& scope);
/// Appends one conjunct for each operand of the outermost `&&`s that is not constantly true.
void add_conjuncts(Draft& draft, const syntax::Expr& expr, const Scope& scope, Conjunct::Origin origin,
                   std::vector<Conjunct>& guard);

/// `what` names the thing that must be constant: "an array's size".
Value require_constant(Draft& draft, ExprId expr, Span span, std::string_view what);
Value constant_integer(Draft& draft, const syntax::Expr& expr, const Scope& scope, std::string_view what);
bool constant_condition(Draft& draft, const syntax::Expr& expr, const Scope& scope);

Term string_term(Draft& draft, const std::string& text);
/// Checks the operands that folding passed over.
void check_skipped(Draft& draft);

}  // namespace unwedge::lower
