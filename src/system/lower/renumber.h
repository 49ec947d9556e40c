#pragma once

#include "system/lower/draft.h"

namespace unwedge::lower {

/// Puts variables and defs in declaration order, and copies the expressions that are still in use into a
/// fresh pool, with each variable's final range and each stand-in replaced.
void renumber(Draft& draft);

}  // namespace unwedge::lower
