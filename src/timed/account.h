#pragma once

#include <vector>

#include "report/result.h"
#include "timed/exploration.h"

namespace unwedge::timed {

/// The steps of a run, with their changes and times.
std::vector<report::TraceStep> narrate_run(const TimedExploration& exploration, const Run& run);

/// A finding with its timed trace, and those parts of an explanation that hold with the clocks running. If a
/// limit cuts the explanation short, a warning says so.
report::Finding account_of(const TimedExploration& exploration, const TimedFinding& found,
                           std::vector<report::Warning>& warnings);

}  // namespace unwedge::timed
