#include <fmt/core.h>

#include "base/phrases.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/simulation/formats.h"
#include "report/simulation/wording.h"

namespace unwedge::report {
namespace {

std::string wrapped(const std::string& lead, const std::string& body) {
  Page page;
  page.line(lead, body);
  return page.take();
}

std::string times_text(const RunTally& tally) {
  if (tally.times_to_goal.empty()) return "";
  std::string text =
      fmt::format("\nTime to the goal, in {}\n  {}\n{}", counted(tally.times_to_goal.size(), "ok run"),
                  percentile_phrase(tally), histogram_text(tally, "  "));
  if (const Rows waits = wait_rows(tally); waits.size() > 1)
    text += "\nWhere that time goes\n" + aligned(waits, "  ");
  return text;
}

/// The share of runs that are not ok, as a bar after each row.
Rows with_bars(Rows rows, const SimulatedScenario& study) {
  constexpr std::uint64_t kLongestBar = 20;
  if (worst_of(study) == RunEnding::Ok) return rows;
  rows[0].emplace_back("Not ok");
  for (std::size_t index = 0; index < study.points.size(); ++index) {
    const RunTally& tally = study.points[index].tally;
    const std::uint64_t runs = std::max<std::uint64_t>(tally.runs(), 1);
    rows[index + 1].emplace_back(
        ((tally.runs() - tally[RunEnding::Ok].count) * kLongestBar + runs - 1) / runs, '#');
  }
  return rows;
}

std::string study_text(const SimulationReport& report, const SimulatedScenario& study) {
  const RunTally& first = study.points.front().tally;
  std::string text = fmt::format("{}: {}\n", printable(subject(study)), name_of(worst_of(study)));
  if (!report.is_replay) {
    text += wrapped("  ", method_sentence(report, study)) + "\n";
    text += aligned(is_sweep(study) ? with_bars(sweep_rows(study), study) : outcome_rows(first), "  ");
  }
  if (const auto lines = caveats(report, study); !lines.empty() || !study.warnings.empty()) {
    text += "\n";
    for (const std::string& line : lines) text += wrapped("  ", line);
    for (const Warning& warning : study.warnings) text += wrapped("  warning: ", warning.message);
  }
  if (!is_sweep(study) && !report.is_replay) text += times_text(first);
  for (const ExampleRun& example : study.examples) {
    if (example.ending == RunEnding::Ok && !report.is_replay) continue;
    text += "\n" + printable(example_title(study, example)) + "\n" + wrapped("  ", example.summary);
    text += example.finding_text;
    if (!report.is_replay)
      text += "\nReplay it\n  " + replay_command(report, study, example.point, example.run) + "\n";
    if (report.is_replay) text += "\nEvery step\n" + aligned(timeline_rows(example), "  ");
  }
  return text;
}

}  // namespace

std::string simulation_text(const SimulationReport& report) {
  std::string text;
  std::uint64_t steps = 0;
  for (const SimulatedScenario& study : report.studies) {
    text += (text.empty() ? "" : "\n") + study_text(report, study);
    for (const SweepPoint& point : study.points) steps += point.tally.steps;
  }
  if (report.seconds)
    text += fmt::format("\nstats: {} in {:.3f}s\n", counted(steps, "step"), *report.seconds);
  return text;
}

}  // namespace unwedge::report
