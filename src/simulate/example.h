#pragma once

#include <cstdint>

#include "report/simulation/simulation.h"
#include "simulate/judge.h"

namespace unwedge::simulate {

/// Plays one run again, and tells its story. `in_full` keeps the loops in its timeline, and more steps.
/// Throws LimitReached.
report::Example tell_run(const Plan& plan, Judge& judge, std::uint64_t seed, std::uint64_t number,
                         bool in_full, const Limits& limits);

}  // namespace unwedge::simulate
