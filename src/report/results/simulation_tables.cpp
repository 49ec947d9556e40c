#include "report/results/simulation_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"
#include "report/results/phrases.h"
#include "report/results/statistics.h"

namespace unwedge::report {
namespace {

/// What the other columns leave of a line.
constexpr std::uint64_t kLongestShareBar = 20;
constexpr std::uint64_t kLongestHistogramBar = 50;

/// Any count above 0 shows.
std::string bar(std::uint64_t count, std::uint64_t most, std::uint64_t longest) {
  std::string marks(most == 0 ? 0 : (count * longest + most - 1) / most, '#');
  return marks;
}

std::string interval_text(const Share& share) {
  return percent_text(share.low) + " to " + percent_text(share.high);
}

/// Those that occur at any point.
std::vector<RunEnding> endings_in(const SimulatedScenario& study) {
  std::vector<RunEnding> endings;
  for (const RunEnding ending : kRunEndings) {
    if (std::ranges::any_of(study.points,
                            [&](const SweepPoint& point) { return point.tally[ending].count > 0; }))
      endings.push_back(ending);
  }
  return endings;
}

}  // namespace

Table outcome_table(const RunTally& tally) {
  Table table{{"Outcome", "Runs", "Share", "95% interval"}};
  const auto add = [&](std::string name, std::uint64_t count) {
    const Share share = share_of(count, tally.runs());
    table.rows.push_back(
        {std::move(name), with_commas(count), percent_text(share.value), interval_text(share)});
  };
  for (const RunEnding ending : kRunEndings) {
    if (ending == RunEnding::Ok || tally[ending].count > 0)
      add(std::string(name_of(ending)), tally[ending].count);
  }
  for (const auto& [property, count] : tally.reached) add("reached " + property, count);
  return table;
}

Table sweep_table(const SimulatedScenario& study) {
  const std::vector<RunEnding> endings = endings_in(study);
  const bool has_times = std::ranges::any_of(
      study.points, [](const SweepPoint& point) { return !point.tally.times_to_goal.empty(); });
  std::map<std::string, std::uint64_t> reachable;
  for (const SweepPoint& point : study.points)
    reachable.insert(point.tally.reached.begin(), point.tally.reached.end());
  Table table;
  for (const Binding& swept : study.points.front().swept) table.header.emplace_back(swept.name);
  for (const RunEnding ending : endings) table.header.emplace_back(name_of(ending));
  for (const auto& [property, count] : reachable) table.header.emplace_back("reached " + property);
  if (has_times) table.header.insert(table.header.end(), {"p50 to goal", "p99 to goal"});
  const bool has_bars = worst_of(study) != RunEnding::Ok;
  if (has_bars) table.header.push_back(in_terminal("Not ok"));
  for (const SweepPoint& point : study.points) {
    const RunTally& tally = point.tally;
    Table::Row& row = table.rows.emplace_back();
    const auto add_share = [&](std::uint64_t count) {
      const Share share = share_of(count, tally.runs());
      row.emplace_back(fmt::format("{} ({})", percent_text(share.value), interval_text(share)));
    };
    for (const Binding& swept : point.swept) row.emplace_back(to_text(swept.value));
    for (const RunEnding ending : endings) add_share(tally[ending].count);
    for (const auto& [property, count] : reachable)
      add_share(tally.reached.contains(property) ? tally.reached.at(property) : 0);
    for (const unsigned percent : {50, 99}) {
      if (has_times)
        row.emplace_back(
            tally.times_to_goal.empty() ? "-" : rough_duration(percentile(tally.times_to_goal, percent)));
    }
    if (has_bars)
      row.emplace_back(bar(tally.runs() - tally[RunEnding::Ok].count, tally.runs(), kLongestShareBar));
  }
  return table;
}

Table wait_table(const RunTally& tally) {
  constexpr std::size_t kMostShown = 8;  // The table says where to look first. JSON has all.
  std::vector<StepWaitTime> waits = waits_of(tally);
  if (waits.size() > kMostShown + 1) {
    StepWaitTime rest{counted(waits.size() - kMostShown, "other step")};
    for (; waits.size() > kMostShown; waits.pop_back()) {
      rest.share += waits.back().share;
      rest.mean += waits.back().mean;
    }
    waits.push_back(rest);
  }
  Table table{{"Step", "Share", "Mean in a run"}};
  for (const StepWaitTime& wait : waits)
    table.rows.push_back({wait.step, percent_text(wait.share), rough_duration(wait.mean)});
  return table;
}

Table timeline_table(const ExampleRun& example) {
  Table table{.header = {"#", "Time", "Step", "Changes"}, .cut = Table::Cut::Middle};
  std::uint64_t last = 0;
  for (const SimulatedStep& step : example.timeline) {
    if (step.number > last + 1)
      table.rows.push_back({"", "", "... " + counted(step.number - last - 1, "step"), ""});
    last = step.number;
    table.rows.push_back({std::to_string(step.number),
                          duration_text(shown_time(step.time, example.timeline.back().time)),
                          step.tag.empty() ? step.step : fmt::format("{} [{}]", step.step, step.tag),
                          assignments(step.changes)});
  }
  return table;
}

std::vector<std::string> histogram_lines(const RunTally& tally) {
  const Histogram histogram = histogram_of(tally.times_to_goal);
  const std::uint64_t most = std::ranges::max(histogram.counts);
  std::size_t width = 0;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
    width = std::max(width, bin_label(histogram, bin).size());
  std::vector<std::string> lines;
  lines.reserve(histogram.counts.size());
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const std::uint64_t count = histogram.counts[bin];
    lines.push_back(fmt::format("{:<{}}  {:>{}}{}{}", bin_label(histogram, bin), width, with_commas(count),
                                with_commas(most).size(), count > 0 ? "  " : "",
                                bar(count, most, kLongestHistogramBar)));
  }
  return lines;
}

}  // namespace unwedge::report
