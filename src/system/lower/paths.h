#pragma once

// Paths that name many things at once. One through an array means every element, one through a reference
// means whichever instance it points at, and one through none means nothing.

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"
#include "system/system.h"

namespace unwedge::lower {

struct PathTarget {
  Term term;
  ExprId condition;  ///< When the path's references lead here.
};

struct StepTarget {
  StepId step;
  ExprId condition;
};

std::vector<PathTarget> follow_path(Draft& draft, const syntax::Expr& path, const Scope& scope);
/// The same, with the arrays and references at its end opened too.
std::vector<PathTarget> leaves_at(Draft& draft, const syntax::Expr& path, const Scope& scope);
std::vector<InstanceId> instances_at(Draft& draft, const syntax::Expr& path, const Scope& scope);
/// In order, and each once. A step that the options leave out is passed over; one declared nowhere fails.
std::vector<StepTarget> steps_at(Draft& draft, const syntax::Expr& path, const Scope& scope);

}  // namespace unwedge::lower
