#pragma once

#include "language/syntax.h"
#include "system/lower/draft.h"

namespace unwedge::lower {

/// Adds an InnerWrite if this is a user's assignment, and the variable is one that a library component
/// changes by its own steps, or by an action that has a description.
void note_inner_write(Draft& draft, const syntax::Effect& assignment, VariableId variable);

}  // namespace unwedge::lower
