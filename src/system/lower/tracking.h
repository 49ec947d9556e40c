#pragma once

// Caches and reconcilers track expressions. These run last, on the renumbered system.

#include "system/lower/draft.h"

namespace unwedge::lower {

/// Gives each cache the value that its source has at the start.
void start_caches(Draft& draft);
/// Gives a Wakeup to every step that writes a variable of a watched expression.
void add_wakeups(Draft& draft);

}  // namespace unwedge::lower
