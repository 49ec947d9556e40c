#pragma once

// The parts of members that hold no other members. An optional one that is absent takes no token.

#include <optional>
#include <string_view>
#include <vector>

#include "language/cursor.h"
#include "language/syntax.h"

namespace unwedge::syntax {

/// `(name: Type = default, ...)`
std::vector<Parameter> parse_parameters(Cursor& cursor);
/// `: Type`
std::optional<Expr> parse_annotation(Cursor& cursor);
/// `keyword expression`
std::optional<Expr> parse_clause(Cursor& cursor, std::string_view keyword);
/// `after a` or `after a..b`
std::optional<Delay> parse_delay(Cursor& cursor);
/// From a step's binders to its effects.
void parse_step_clauses(Cursor& cursor, Step& step);
/// `name = value, ...`
std::vector<Setting> parse_settings(Cursor& cursor);
/// What follows `expect`.
Expect parse_expectation(Cursor& cursor);

}  // namespace unwedge::syntax
