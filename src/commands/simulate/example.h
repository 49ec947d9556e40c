#pragma once

#include <cstdint>

#include "commands/simulate/monitor.h"
#include "commands/simulate/result.h"

namespace unwedge::simulate {

/// Plays one run again, and tells its story. `in_full` keeps the loops in its timeline, and more steps.
/// Throws LimitReached.
ExampleRun tell_run(const Plan& plan, RunMonitor& monitor, std::uint64_t seed, std::uint64_t number,
                    bool in_full, const Limits& limits);

}  // namespace unwedge::simulate
