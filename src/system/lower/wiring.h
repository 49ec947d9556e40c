#pragma once

// Members that change steps declared elsewhere: `needs`, `on` and `allow`.

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Every step must have been added.
void wire(Draft& draft, const std::vector<ScopedMember>& members);
/// Reports the steps whose `on` blocks disagree about a variable.
void check_reactions(Draft& draft);

}  // namespace unwedge::lower
