#pragma once

// Pictures as SVG elements for an HTML page. Their colours and sizes come from viewer/plots.css.

#include <span>
#include <string>

#include "commands/simulate/result.h"

namespace unwedge::report {

/// There must be a time to the goal.
std::string histogram_plot(const RunTally& tally);
/// A row for each kind of step, and a bar from when the step was enabled to when it fired. There must be a
/// step.
std::string timeline_plot(std::span<const SimulatedStep> steps);
/// The share of runs that are not ok, along the first swept name, with a line for each value of the second.
std::string share_plot(const SimulatedScenario& study);
/// The same for the median time to the goal, with a whisker up to p99. Empty if no run met a goal.
std::string time_plot(const SimulatedScenario& study);

}  // namespace unwedge::report
