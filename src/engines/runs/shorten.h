#pragma once

// Delta debugging for traces. A stretch of steps is left out, the rest are played as far as they are still
// enabled, and the system then runs on by itself. If that gives the same finding in fewer steps, it is kept.
// The stretches shrink to single steps.

#include <cstddef>

#include "base/budget.h"
#include "engines/runs/end_checker.h"
#include "engines/runs/walker.h"
#include "system/finding.h"

namespace unwedge::runs {

/// How hard a finding is to follow: its length, and more where several parts of its property are false, since
/// each is a story of its own and needs a remedy of its own. `last` is where its path ends.
std::size_t intricacy(const System& system, const Finding& finding, const State& last);

/// Does a bounded amount of work, and leaves the finding as it is at a limit. Starvation is left alone.
void shorten(Walker& walker, EndChecker& checker, Finding& finding, Budget& budget);
void shorten(const System& system, Finding& finding, Budget& budget);

}  // namespace unwedge::runs
