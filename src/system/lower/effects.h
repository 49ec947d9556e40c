#pragma once

#include <vector>

#include "base/source.h"
#include "system/expression.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Appends the effects to `flat`. `running` is the process whose step they belong to, if any.
/// The processes that they restart must have been planned.
void add_effects(Draft& draft, const std::vector<syntax::Effect>& effects, const Scope& scope,
                 const ProcessVariables* running, std::vector<Effect>& flat);

/// Appends assignments of the variables' initial values.
void add_resets(Draft& draft, const std::vector<VariableId>& variables, Span span, std::vector<Effect>& flat);

}  // namespace unwedge::lower
