#include <fmt/core.h>

#include "base/phrases.h"
#include "report/markdown_finding.h"
#include "report/phrases.h"
#include "report/simulation/formats.h"
#include "report/simulation/wording.h"

namespace unwedge::report {
namespace {

void write_rows(MarkdownPage& page, Rows rows) {
  for (auto& row : rows) {
    for (std::string& cell : row) cell = page.text(cell);
  }
  page.table(rows);
}

void write_times(MarkdownPage& page, const RunTally& tally) {
  if (tally.times_to_goal.empty()) return;
  page.heading(3, "Time to the goal");
  page.block(
      fmt::format("In {}: {}.", counted(tally.times_to_goal.size(), "ok run"), percentile_phrase(tally)));
  if (const std::string bars = histogram_text(tally, ""); !bars.empty()) page.fence("text", bars);
  if (const Rows waits = wait_rows(tally); waits.size() > 1) {
    page.heading(3, "Where that time goes");
    write_rows(page, waits);
  }
}

void write_study(MarkdownPage& page, const SimulationReport& report, const SimulatedScenario& study) {
  const RunTally& first = study.points.front().tally;
  page.heading(2, "Simulation: " + page.text(subject(study)));
  if (!study.description.empty()) page.block(page.text(study.description));
  page.block(method_sentence(report, study) + (is_sweep(study) ? " Each share has its 95% interval." : ""));
  write_rows(page, is_sweep(study) ? sweep_rows(study) : outcome_rows(first));
  for (const std::string& line : caveats(report, study)) page.block(line);
  for (const Warning& warning : study.warnings) page.block("**Warning:** " + page.text(warning.message));
  if (!is_sweep(study)) write_times(page, first);
  for (const ExampleRun& example : study.examples) {
    if (example.ending == RunEnding::Ok && !report.is_replay) continue;
    page.heading(3, page.text(example_title(study, example)));
    page.block(page.text(example.summary));
    page.fence("sh", replay_command(report, study, example.point, example.run) + "\n");
    if (!example.finding_text.empty()) page.fence("text", example.finding_text);
    if (report.is_replay) write_rows(page, timeline_rows(example));
  }
}

}  // namespace

std::string simulation_markdown(const SimulationReport& report) {
  return MarkdownPage::fitted(kMostMarkdownBytes, [&](MarkdownPage& page) {
    for (const Diagnostic& error : report.errors) write_error(page, error);
    for (const SimulatedScenario& study : report.studies) write_study(page, report, study);
    if (report.seconds) page.block(fmt::format("The runs took {:.3f}s.", *report.seconds));
  });
}

}  // namespace unwedge::report
