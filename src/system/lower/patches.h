#pragma once

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Applies `move`, then `skip` and `automate`, to steps that have all their other wiring. No variable is
/// added, and every step keeps its id: new ones go at the end.
void apply_patches(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
