#pragma once

// Expressions over `body`, a JSON document. They borrow the language's syntax, and any part that does not
// begin with `body` or with a quantifier's element is a constant of the spec.

#include <string>

#include "system/audit.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

BodyTest body_test_of(Draft& draft, const syntax::Expr& expr, const Scope& scope);
std::string constant_string(Draft& draft, const syntax::Expr& expr, const Scope& scope);

}  // namespace unwedge::lower
