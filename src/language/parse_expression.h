#pragma once

#include <string_view>
#include <vector>

#include "language/cursor.h"
#include "language/syntax.h"

namespace unwedge::syntax {

Expr parse_expression(Cursor& cursor);
/// A name with its members, indexes and arguments.
Expr parse_path(Cursor& cursor, std::string_view what);
Expr parse_type(Cursor& cursor);
/// What follows the `=` of a variable or an instance: an expression, perhaps after `[n]` or `[i: n]`.
Expr parse_initial(Cursor& cursor);
/// `name in xs` or `name in 0..n`
Binder parse_binder(Cursor& cursor);
/// A block of effects, with its braces.
std::vector<Effect> parse_effects(Cursor& cursor);

}  // namespace unwedge::syntax
