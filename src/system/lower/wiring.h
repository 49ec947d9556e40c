#pragma once

// Members that change steps declared elsewhere: `needs`, `on` and `allow`.

#include "system/lower/draft.h"

namespace unwedge::lower {

/// Every step must have been added.
void wire(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
