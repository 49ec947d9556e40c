#pragma once

#include "commands/fix/change.h"
#include "commands/fix/edits.h"

namespace unwedge::fix {

/// A move or a skip as an edit of the process itself, which reads better than wiring. Empty if the text is
/// not the user's, also serves other steps, or is laid out too oddly. The result needs a recheck of its own:
/// a process's `if` is a separate move, and a parameter may hide a name.
Edits edit_in_place(const ChangeCatalog& catalog, const Change& change);

}  // namespace unwedge::fix
