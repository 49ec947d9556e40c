#pragma once

#include "system/lower/draft.h"

namespace unwedge::lower {

/// Fills in `draft.audit`, once the steps are wired. If no instance is bound to an object, it stays null and
/// the other `audit` lines cost nothing.
void lower_audits(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
