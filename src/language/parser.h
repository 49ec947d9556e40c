#pragma once

#include <vector>

#include "language/diagnostic.h"
#include "language/syntax.h"

namespace unwedge::syntax {

/// Adds the file's mistakes to `diagnostics`; the tree then lacks the members that had them.
/// Throws InputError past a limit.
File parse(const Sources& sources, FileId file, std::vector<Diagnostic>& diagnostics);

}  // namespace unwedge::syntax
