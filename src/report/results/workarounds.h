#pragma once

#include <vector>

#include "explain/explanation.h"
#include "report/document/document.h"

namespace unwedge::report {

/// What to do about the hang by hand, the safest first.
Section workarounds_section(const std::vector<Workaround>& workarounds);

}  // namespace unwedge::report
