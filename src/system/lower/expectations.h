#pragma once

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Adds the `expect` lines, and checks their names and those of the settings that came from one.
/// `is_whole` says that this is a system that gets checked, and not the part that scenarios share.
void lower_expectations(Draft& draft, const std::vector<ScopedMember>& members, bool is_whole);

}  // namespace unwedge::lower
