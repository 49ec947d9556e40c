#pragma once

#include <cstdint>

#include "base/budget.h"
#include "commands/simulate/monitor.h"
#include "commands/simulate/result.h"
#include "engines/simulate/plan.h"

namespace unwedge::simulate {

/// Plays one run again, and tells its story. `in_full` keeps the loops in its timeline, and more steps.
/// Throws LimitReached.
ExampleRun describe_run(const CompiledSimulation& plan, RunMonitor& monitor, std::uint64_t seed,
                        std::uint64_t number, bool in_full, const Limits& limits);

}  // namespace unwedge::simulate
