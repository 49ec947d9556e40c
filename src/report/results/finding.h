#pragma once

#include "explain/explanation.h"
#include "report/document/document.h"

namespace unwedge::report {

/// Its summary, then a section for each part of its explanation. They belong in an Open section.
Blocks blocks_of(const Explanation& finding, bool folds_workarounds = false);

}  // namespace unwedge::report
