#pragma once

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Reads the `alias` lines, once all steps are written.
void add_aliases(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
