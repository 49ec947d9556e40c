#pragma once

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Reads a controller's `watches` lines for one key: which events queue it, and whether a start does.
void add_watches(Draft& draft, ProcessVariables& key);

}  // namespace unwedge::lower
