#pragma once

#include <optional>

#include "base/budget.h"
#include "commands/check/result.h"
#include "commands/simulate/history.h"
#include "commands/simulate/monitor.h"
#include "engines/simulate/run.h"

namespace unwedge::simulate {

/// The checker's explanation of a run that ended in a finding, with the run's own steps and times as its
/// trace. It cuts `history` where the run enters its end. Absent if that end is too large to search. Throws
/// LimitReached.
std::optional<CheckResult> explain_run(const Run& run, EventPath& history, const RunLimits& run_limits,
                                       Limits limits);

}  // namespace unwedge::simulate
