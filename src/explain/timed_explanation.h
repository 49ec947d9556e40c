#pragma once

#include <vector>

#include "engines/timed/exploration.h"
#include "engines/timed/reachability.h"
#include "explain/explanation.h"

namespace unwedge::timed {

/// The steps of a run, with their changes and times.
std::vector<TraceStep> narrate_run(const TimedExploration& exploration, const Run& run);

/// A finding with its timed trace, and those parts of an explanation that hold with the clocks running. If a
/// limit cuts the explanation short, a warning says so.
Explanation explanation_of(const TimedExploration& exploration, const TimedFinding& found,
                           std::vector<Warning>& warnings);

}  // namespace unwedge::timed
