#pragma once

#include <optional>

#include "base/budget.h"
#include "explain/explanation.h"
#include "system/finding.h"

namespace unwedge::smt {

/// What the durations must be for the ordering of an untimed finding. Nothing if no step that is enabled
/// along its trace declares a delay. The answer does not depend on the machine's speed, unless the budget
/// runs out.
std::optional<TimingWindow> window_of(const System& system, const Finding& finding, Budget& budget);

}  // namespace unwedge::smt
