#pragma once

#include <vector>

#include "commands/simulate/result.h"
#include "engines/simulate/clocks.h"
#include "engines/simulate/run.h"
#include "system/interpreter.h"

namespace unwedge::simulate {

/// Some of a run's events, in order, which are a path from its start.
using EventPath = std::vector<EventId>;

/// The run up to and with `last`, all of which must be in its log.
EventPath history_to(EventId last);
/// Without the stretches that come back to a state where they began.
EventPath without_loops(const Run& run, const EventPath& history);
/// The state after that many of the events.
State state_after(const Run& run, const EventPath& history, std::size_t count);
/// At most `most` of the events: the first and the last.
std::vector<SimulatedStep> timeline_of(const Run& run, const EventPath& history, std::size_t most);

}  // namespace unwedge::simulate
