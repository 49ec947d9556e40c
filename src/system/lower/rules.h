#pragma once

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Files a `refuse` line under each action that it names. All must be filed before any effect is lowered.
void add_rule(Draft& draft, const ScopedMember& scoped);

}  // namespace unwedge::lower
