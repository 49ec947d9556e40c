#pragma once

#include <chrono>
#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// A constant that is not negative.
std::chrono::nanoseconds duration_of(Draft& draft, const syntax::Expr& expr, const Scope& scope);

/// A range, or a call of a distribution. A def of the user's hides the distribution of its name.
Delay delay_of(Draft& draft, const syntax::Delay& written, const Scope& scope);

/// Applies each `path after delay`, and the `after` and `every` of each `allow`. Of two that name one step,
/// the scenario's wins over the file's, and the file's over a component's.
void retime_steps(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
