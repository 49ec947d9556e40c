#pragma once

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Files a `refuse` line under each action that it names. All must be filed before any effect is lowered.
void add_rule(Draft& draft, const ScopedMember& scoped);

/// What the action's `or fails` amounts to, for a call whose `when` is `applies`.
Draft::Refusal error_of(Draft& draft, const Symbol& action, ExprId applies);

}  // namespace unwedge::lower
