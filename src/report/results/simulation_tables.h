#pragma once

#include <string>
#include <vector>

#include "commands/simulate/result.h"
#include "report/document/document.h"

namespace unwedge::report {

Table outcome_table(const RunTally& tally);
/// A row for each point.
Table sweep_table(const SimulatedScenario& study);
/// The steps that the goal waited for longest.
Table wait_table(const RunTally& tally);
Table timeline_table(const ExampleRun& example);
/// A bar for each bin of the times to the goal, of which there must be one.
std::vector<std::string> histogram_lines(const RunTally& tally);

}  // namespace unwedge::report
