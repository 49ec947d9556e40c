#pragma once

// A reference or a run-time index picks one of several things. The flat system has no such values, so
// whatever is done to the pick is done to each candidate, and the results meet in an Op::Select.

#include <functional>
#include <vector>

#include "base/source.h"
#include "system/expression.h"
#include "system/lower/draft.h"
#include "system/lower/term.h"

namespace unwedge::lower {

const List* make_list(Draft& draft, std::vector<Term> items, Span span);
Term list_term(Draft& draft, std::vector<Term> items, Span span);

/// Applies `change` to the term, or to each thing that it may pick. A pick of none becomes Missing.
Term map_choice(Draft& draft, const Term& term, Span span, const std::function<Term(const Term&)>& change);
/// Turns a Choice of plain values into one value.
Term collapse(Draft& draft, const Term& term, Span span);
/// The effects that `act` gives for the thing that the term picks.
std::vector<Effect> act_on_choice(Draft& draft, const Term& term, Span span,
                                  const std::function<std::vector<Effect>(const Term&)>& act);

/// Whether two references, instances or nones are the same.
ExprId same_instance(Draft& draft, const Term& left, const Term& right, Span span);
/// The value that a reference variable with these candidates has when it refers to `term`.
/// One that may not be among them becomes a value out of range.
ExprId index_among(Draft& draft, const List& candidates, const Term& term, Span span);

}  // namespace unwedge::lower
