#include "report/simulation/wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"
#include "report/phrases.h"
#include "report/reproduce.h"

namespace unwedge::report {
namespace {

std::string interval_text(const Share& share) {
  return percent_text(share.low) + " to " + percent_text(share.high);
}

bool is_swept(const SweepPoint& point, const std::string& name) {
  return std::ranges::count(point.swept, name, &Binding::name) > 0;
}

}  // namespace

std::string percent_text(double share) {
  if (share == 0 || share == 1) return share == 0 ? "0%" : "100%";
  double edge = std::min(share, 1 - share);
  int decimals = 1;
  for (; decimals < 7 && edge < 0.001; ++decimals) edge *= 10;
  return fmt::format("{:.{}f}%", share * 100, decimals);
}

bool is_sweep(const SimulatedScenario& study) {
  return !study.points.front().swept.empty();
}

std::string subject(const SimulatedScenario& study) {
  CheckResult result{.file = study.file, .scenario = study.scenario, .options = study.points.front().options};
  std::erase_if(result.options,
                [&](const OptionValue& option) { return is_swept(study.points.front(), option.name); });
  return subject(result);
}

std::string method_sentence(const SimulationReport& report, const SimulatedScenario& study) {
  const SweepPoint& first = study.points.front();
  const bool is_one_horizon = std::ranges::all_of(
      study.points, [&](const SweepPoint& point) { return point.horizon == first.horizon; });
  return fmt::format("{}{} from seed {}{}.", counted(first.tally.runs(), "run"),
                     is_sweep(study) ? " at each of " + counted(study.points.size(), "point") + "," : "",
                     report.seed,
                     is_one_horizon ? ", with a horizon of " + duration_text(first.horizon) : "");
}

std::vector<std::string> caveats(const SimulationReport& report, const SimulatedScenario& study) {
  std::uint64_t ok_at_horizon = 0;
  for (const SweepPoint& point : study.points) ok_at_horizon += point.tally.ok_at_horizon;
  const std::vector<RunEnding> endings = endings_in(study);
  const RunTally& first = study.points.front().tally;
  std::vector<std::string> lines;
  if (report.limit) {
    lines.push_back(
        fmt::format("{} before every run was done. Those left count as incomplete. This is not a pass.",
                    stopped_by(*report.limit)));
  }
  if (report.is_replay) return lines;
  if (std::ranges::count(endings, RunEnding::Slow) > 0) {
    lines.emplace_back(
        "A slow run was short of its goal at the horizon, and was not shown to be stuck. It is not a "
        "pass; a longer --horizon may decide it.");
  }
  if (ok_at_horizon > 0) {
    lines.push_back(fmt::format("The horizon cut {} short. What would go wrong later is not seen.",
                                counted(ok_at_horizon, "ok run")));
  }
  if (worst_of(study) == RunEnding::Ok && first.runs() > 0) {
    lines.push_back(
        fmt::format("No run went wrong, which is not a proof: a finding in up to {} of runs could be missed. "
                    "`unwedge check` tries every ordering.",
                    percent_text(share_of(0, first.runs()).high)));
  }
  return lines;
}

std::vector<RunEnding> endings_in(const SimulatedScenario& study) {
  std::vector<RunEnding> endings;
  for (const RunEnding ending : kRunEndings) {
    if (std::ranges::any_of(study.points,
                            [&](const SweepPoint& point) { return point.tally[ending].count > 0; }))
      endings.push_back(ending);
  }
  return endings;
}

Rows outcome_rows(const RunTally& tally) {
  Rows rows{{"Outcome", "Runs", "Share", "95% interval"}};
  const auto add = [&](std::string name, std::uint64_t count) {
    const Share share = share_of(count, tally.runs());
    rows.push_back({std::move(name), with_commas(count), percent_text(share.value), interval_text(share)});
  };
  for (const RunEnding ending : kRunEndings) {
    if (ending == RunEnding::Ok || tally[ending].count > 0)
      add(std::string(name_of(ending)), tally[ending].count);
  }
  for (const auto& [property, count] : tally.reached) add("reached " + property, count);
  return rows;
}

Rows sweep_rows(const SimulatedScenario& study) {
  const std::vector<RunEnding> endings = endings_in(study);
  const bool has_times = std::ranges::any_of(
      study.points, [](const SweepPoint& point) { return !point.tally.times_to_goal.empty(); });
  std::map<std::string, std::uint64_t> reachable;
  for (const SweepPoint& point : study.points)
    reachable.insert(point.tally.reached.begin(), point.tally.reached.end());
  Rows rows(1);
  for (const Binding& swept : study.points.front().swept) rows[0].push_back(swept.name);
  for (const RunEnding ending : endings) rows[0].emplace_back(name_of(ending));
  for (const auto& [property, count] : reachable) rows[0].push_back("reached " + property);
  if (has_times) rows[0].insert(rows[0].end(), {"p50 to goal", "p99 to goal"});
  for (const SweepPoint& point : study.points) {
    const RunTally& tally = point.tally;
    std::vector<std::string>& row = rows.emplace_back();
    const auto add_share = [&](std::uint64_t count) {
      const Share share = share_of(count, tally.runs());
      row.push_back(fmt::format("{} ({})", percent_text(share.value), interval_text(share)));
    };
    for (const Binding& swept : point.swept) row.push_back(to_text(swept.value));
    for (const RunEnding ending : endings) add_share(tally[ending].count);
    for (const auto& [property, count] : reachable)
      add_share(tally.reached.contains(property) ? tally.reached.at(property) : 0);
    for (const unsigned percent : {50, 99}) {
      if (has_times)
        row.push_back(tally.times_to_goal.empty() ? "-"
                                                  : rough_duration(percentile(tally.times_to_goal, percent)));
    }
  }
  return rows;
}

Rows wait_rows(const RunTally& tally) {
  constexpr std::size_t kMostShown = 8;
  std::vector<Waited> waits = waits_of(tally);
  if (waits.size() > kMostShown + 1) {
    Waited rest{counted(waits.size() - kMostShown, "other step")};
    for (; waits.size() > kMostShown; waits.pop_back()) {
      rest.share += waits.back().share;
      rest.mean += waits.back().mean;
    }
    waits.push_back(rest);
  }
  Rows rows{{"Step", "Share", "Mean in a run"}};
  for (const Waited& wait : waits)
    rows.push_back({wait.step, percent_text(wait.share), rough_duration(wait.mean)});
  return rows;
}

Rows timeline_rows(const ExampleRun& example) {
  Rows rows{{"#", "Time", "Step", "Changes"}};
  std::uint64_t last = 0;
  for (const SimulatedStep& step : example.timeline) {
    if (step.number > last + 1)
      rows.push_back({"", "", "... " + counted(step.number - last - 1, "step"), ""});
    last = step.number;
    rows.push_back({std::to_string(step.number),
                    duration_text(shown_time(step.time, example.timeline.back().time)),
                    step.tag.empty() ? step.step : fmt::format("{} [{}]", step.step, step.tag),
                    assignments(step.changes)});
  }
  return rows;
}

std::string percentile_phrase(const RunTally& tally) {
  if (tally.times_to_goal.front() == tally.times_to_goal.back())
    return rough_duration(tally.times_to_goal.front());
  std::vector<std::string> parts;
  parts.reserve(kPercentiles.size());
  for (const auto& [name, percent] : kPercentiles)
    parts.push_back(fmt::format("{} {}", name, rough_duration(percentile(tally.times_to_goal, percent))));
  return listed(parts);
}

std::string bin_label(const Histogram& histogram, std::size_t bin) {
  const std::int64_t from = histogram.start + static_cast<std::int64_t>(bin) * histogram.width;
  const bool is_open = histogram.is_last_open && bin + 1 == histogram.counts.size();
  return duration_text(from) + ".." + (is_open ? "" : duration_text(from + histogram.width));
}

std::string example_title(const SimulatedScenario& study, const ExampleRun& example) {
  return fmt::format("Run {}{}: {}", example.run,
                     is_sweep(study) ? " with " + assignments(study.points[example.point].swept) : "",
                     name_of(example.ending));
}

std::string replay_command(const SimulationReport& report, const SimulatedScenario& study, std::size_t point,
                           std::uint64_t run) {
  return fmt::format(
      "unwedge simulate {} --horizon {}{} --seed {} --run {}",
      selecting_arguments(
          {.file = study.file, .scenario = study.scenario, .options = study.points[point].options}),
      duration_text(study.points[point].horizon), report.replay_flags, report.seed, run);
}

std::string aligned(const Rows& rows, const std::string& margin) {
  std::vector<int> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], character_count(printable(row[column])));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line = margin;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      line += cell + std::string(widths[column] + 2 - character_count(cell), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string histogram_text(const RunTally& tally, const std::string& margin) {
  constexpr std::uint64_t kLongestBar = 50;
  if (tally.times_to_goal.front() == tally.times_to_goal.back()) return "";
  const Histogram histogram = histogram_of(tally.times_to_goal);
  const std::uint64_t most = std::ranges::max(histogram.counts);
  Rows rows;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const std::uint64_t count = histogram.counts[bin];
    rows.push_back({bin_label(histogram, bin),
                    fmt::format("{:>{}}", with_commas(count), with_commas(most).size()),
                    std::string((count * kLongestBar + most - 1) / most, '#')});
  }
  return aligned(rows, margin);
}

}  // namespace unwedge::report
