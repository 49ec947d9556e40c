#pragma once

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Fills in `draft.audit`, once the steps are wired. If no instance is bound to an object, it stays null and
/// the other `audit` lines cost nothing.
void lower_audits(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
