#pragma once

// The `say` lines.

#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Notes which instances have a noun. It comes before any description is filled in.
void collect_nouns(Draft& draft, const std::vector<ScopedMember>& members);
/// Fills the phrasebook, once all steps are written.
void add_phrases(Draft& draft, const std::vector<ScopedMember>& members);

}  // namespace unwedge::lower
