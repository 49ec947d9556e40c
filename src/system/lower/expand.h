#pragma once

#include <vector>

#include "language/syntax.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Makes the block of the file's top-level names, with the scenario's if there is one.
void open_file(Draft& draft, const syntax::Member* scenario);

/// Writes out imports, `if`s, `for`s and instances, and numbers the instances.
/// Returns the members that remain, in declaration order.
std::vector<ScopedMember> expand(Draft& draft, const syntax::Member* scenario);

}  // namespace unwedge::lower
