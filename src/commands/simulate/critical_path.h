#pragma once

#include <cstdint>
#include <vector>

#include "engines/simulate/clocks.h"
#include "engines/simulate/run.h"
#include "system/system.h"

namespace unwedge::simulate {

/// Adds to each step the microseconds that the last event waited for it. That is the chain of events back to
/// the start in which each started the clock of the next, so the parts add up to the whole, and what ran
/// beside the chain gets nothing. A polling loop starts its own clocks; there the chain goes on from the
/// change that the loop was waiting to see.
void add_waits(const std::vector<Event>& log, EventId last, Table<StepId, std::uint64_t>& waited);

}  // namespace unwedge::simulate
