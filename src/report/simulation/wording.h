#pragma once

// The sentences and tables that the formats of a simulation share, as plain text.

#include <string>
#include <vector>

#include "report/simulation/simulation.h"
#include "report/simulation/statistics.h"

namespace unwedge::report {

/// The first row is the header.
using Rows = std::vector<std::vector<std::string>>;

/// To about three digits: "1.25s", "14m36s".
std::string rough_duration(std::int64_t nanoseconds);
/// Without the digits that mean nothing in a run of that length.
std::int64_t shown_time(std::int64_t time, std::int64_t length);
/// Never "0%" or "100%" for a share that is not.
std::string percent_text(double share);

bool is_sweep(const Study& study);
/// "kmm.uw, scenario drain, with fix = Merged"
std::string subject(const Study& study);
/// "1,000 runs from seed 1, each for up to 24h."
std::string method_sentence(const SimulationReport& report, const Study& study);
/// What the runs do not show. A sentence each.
std::vector<std::string> caveats(const SimulationReport& report, const Study& study);

/// Those that occur at any point.
std::vector<Ending> endings_in(const Study& study);
Rows outcome_rows(const Tally& tally);
Rows sweep_rows(const Study& study);
Rows wait_rows(const Tally& tally);
Rows timeline_rows(const Example& example);
/// "min 1s, p50 2s, ...". There must be a time to the goal.
std::string percentile_phrase(const Tally& tally);
/// "1s..2s", or "5s.." for an open last bin.
std::string bin_label(const Histogram& histogram, std::size_t bin);

/// "Run 7: deadlock", with its point in a sweep.
std::string example_title(const Study& study, const Example& example);
std::string replay_command(const SimulationReport& report, const Study& study, std::size_t point,
                           std::uint64_t run);

/// The rows in columns, and a bar for each bin, for a terminal or a fenced block.
std::string aligned(const Rows& rows, const std::string& margin);
std::string histogram_text(const Tally& tally, const std::string& margin);

}  // namespace unwedge::report
