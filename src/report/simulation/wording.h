#pragma once

// The sentences and tables that the formats of a simulation share, as plain text.

#include <string>
#include <vector>

#include "commands/simulate/result.h"
#include "report/simulation/statistics.h"

namespace unwedge::report {

/// The first row is the header.
using Rows = std::vector<std::vector<std::string>>;

/// Never "0%" or "100%" for a share that is not.
std::string percent_text(double share);

bool is_sweep(const SimulatedScenario& study);
/// "kmm.uw, scenario drain, with fix = Merged"
std::string subject(const SimulatedScenario& study);
/// "1,000 runs from seed 1, each for up to 24h."
std::string method_sentence(const SimulationReport& report, const SimulatedScenario& study);
/// What the runs do not show. A sentence each.
std::vector<std::string> caveats(const SimulationReport& report, const SimulatedScenario& study);

/// Those that occur at any point.
std::vector<RunEnding> endings_in(const SimulatedScenario& study);
Rows outcome_rows(const RunTally& tally);
Rows sweep_rows(const SimulatedScenario& study);
Rows wait_rows(const RunTally& tally);
Rows timeline_rows(const ExampleRun& example);
/// "min 1s, p50 2s, ...". There must be a time to the goal.
std::string percentile_phrase(const RunTally& tally);
/// "1s..2s", or "5s.." for an open last bin.
std::string bin_label(const Histogram& histogram, std::size_t bin);

/// "Run 7: deadlock", with its point in a sweep.
std::string example_title(const SimulatedScenario& study, const ExampleRun& example);
std::string replay_command(const SimulationReport& report, const SimulatedScenario& study, std::size_t point,
                           std::uint64_t run);

/// The rows in columns, and a bar for each bin, for a terminal or a fenced block.
std::string aligned(const Rows& rows, const std::string& margin);
std::string histogram_text(const RunTally& tally, const std::string& margin);

}  // namespace unwedge::report
