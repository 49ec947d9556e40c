#pragma once

#include <optional>

#include "base/budget.h"
#include "explain/explanation.h"
#include "explain/window/ordering.h"
#include "system/finding.h"

namespace unwedge::smt {

/// Asks Z3 what the ordering needs of the durations. Nothing if a limit comes first.
std::optional<TimingWindow> solve_window(const System& system, const Path& path, const Ordering& ordering,
                                         Budget& budget);

}  // namespace unwedge::smt
