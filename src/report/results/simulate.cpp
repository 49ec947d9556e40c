#include "report/results/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/capital.h"
#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"
#include "report/results/check.h"
#include "report/results/documents.h"
#include "report/results/parts.h"
#include "report/results/phrases.h"
#include "report/results/plots.h"
#include "report/results/reproduce.h"
#include "report/results/simulation_tables.h"
#include "report/results/statistics.h"

namespace unwedge::report {
namespace {

Status ending_status(RunEnding ending) {
  const Tone tone = ending == RunEnding::Ok         ? Tone::Good
                    : ending <= RunEnding::Livelock ? Tone::Bad
                                                    : Tone::Warning;
  return {std::string(name_of(ending)), tone};
}

/// With the options that are not swept.
std::string study_title(const SimulatedScenario& study) {
  const SweepPoint& first = study.points.front();
  CheckResult result{.file = study.file, .scenario = study.scenario, .options = first.options};
  std::erase_if(result.options, [&](const OptionValue& option) {
    return std::ranges::count(first.swept, option.name, &Binding::name) > 0;
  });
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

/// "deadlock in 64% of runs": the worst ending, and how common it is.
std::string outcome_phrase(const SimulationReport& report, const SimulatedScenario& study) {
  const RunEnding worst = worst_of(study);
  if (report.is_replay && !study.examples.empty())
    return fmt::format("{} in run {}", name_of(worst), study.examples.front().run);
  if (worst == RunEnding::Ok) return "ok in every run";
  double least = 1;
  double most = 0;
  for (const SweepPoint& point : study.points) {
    const double share = share_of(point.tally[worst].count, point.tally.runs()).value;
    least = std::min(least, share);
    most = std::max(most, share);
  }
  const std::string low = percent_text(least);
  const std::string high = percent_text(most);
  return fmt::format("{} in {} of runs", name_of(worst), low == high ? low : low + " to " + high);
}

/// What the runs do not show.
std::vector<std::string> caveats(const SimulationReport& report, const SimulatedScenario& study) {
  std::uint64_t ok_at_horizon = 0;
  std::uint64_t slow = 0;
  for (const SweepPoint& point : study.points) {
    ok_at_horizon += point.tally.ok_at_horizon;
    slow += point.tally[RunEnding::Slow].count;
  }
  const RunTally& first = study.points.front().tally;
  std::vector<std::string> lines;
  if (report.limit) {
    lines.push_back(
        fmt::format("{} before every run was done. Those left count as incomplete. This is not a pass.",
                    stopped_by(*report.limit)));
  }
  if (report.is_replay) return lines;
  if (slow > 0) {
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

Blocks outcome_blocks(const SimulationReport& report, const SimulatedScenario& study) {
  const Paragraph method{method_sentence(report, study)};
  if (!is_sweep(study))
    return {method, BlankLine(), Section{on_page("Outcomes"), {outcome_table(study.points.front().tally)}}};
  return {method, BlankLine(),
          Figure{.svg = share_plot(study),
                 .title = "Runs that are not ok",
                 .caption = "Whiskers are 95% intervals."},
          Figure{.svg = time_plot(study),
                 .title = "Time to the goal",
                 .caption = "The median of the ok runs, with a whisker up to p99."},
          Section{on_page("Outcomes, with 95% intervals"), {sweep_table(study)}}};
}

Blocks time_sections(const RunTally& tally) {
  const std::vector<std::int64_t>& times = tally.times_to_goal;
  if (times.empty()) return {};
  Section section{"Time to the goal, in " + counted(times.size(), "ok run"),
                  {Paragraph{percentile_phrase(tally)}}};
  if (times.front() != times.back())
    section.blocks.emplace_back(Figure{.ascii = histogram_lines(tally), .svg = histogram_plot(tally)});
  const Table waits = wait_table(tally);
  if (waits.rows.empty()) return {section};
  return {section, Section{"Where that time goes", {waits}}};
}

/// A replay goes on after it is stuck, perhaps for hours, which would squeeze what led there into one line.
std::optional<std::int64_t> stuck_by(const SimulationReport& report, const ExampleRun& example) {
  const bool hangs = example.ending == RunEnding::Deadlock || example.ending == RunEnding::Livelock;
  if (!report.is_replay || !hangs || !example.finding) return std::nullopt;
  std::int64_t time = 0;
  for (const TraceStep& step : example.finding->findings.front().trace) time = step.time.value_or(time);
  return time;
}

Figure timeline_figure(const SimulationReport& report, const ExampleRun& example) {
  std::span<const SimulatedStep> shown = example.timeline;
  if (const auto stuck = stuck_by(report, example)) {
    // The finding has its times rounded.
    while (shown.size() > 1 && shown_time(shown.back().time, *stuck) > *stuck)
      shown = shown.first(shown.size() - 1);
  }
  Figure figure{.svg = timeline_plot(shown),
                .caption = "A bar runs from when a step was enabled to when it fired."};
  if (const std::uint64_t left_out = shown.back().number - shown.size(); left_out > 0) {
    figure.caption +=
        fmt::format(" Not shown: {}, in loops or in the middle of the run.", counted(left_out, "step"));
  }
  if (const SimulatedStep& last = example.timeline.back(); last.number > shown.back().number) {
    figure.caption +=
        fmt::format(" The plot ends where the run is stuck, and leaves out {} up to {}.",
                    counted(last.number - shown.back().number, "later step"), rough_duration(last.time));
  }
  if (!report.is_replay) figure.data = timeline_table(example);
  return figure;
}

Section example_section(const SimulationReport& report, const SimulatedScenario& study,
                        const ExampleRun& example) {
  const Commands replay{{replay_command(report, study, example)}};
  Blocks blocks{Paragraph{example.summary}, page_only({replay})};
  if (!example.timeline.empty()) blocks.emplace_back(timeline_figure(report, example));
  if (example.error) blocks.push_back(excerpt_of(*example.error));
  // A shard has the finding only as text, and shards must merge into the same page as one whole run.
  if (std::string text = finding_text(example); !text.empty())
    blocks.emplace_back(CodeBlock{std::move(text)});
  blocks.push_back(report.is_replay ? Section{"Every step", {timeline_table(example)}}
                                    : terminal_only({Section{"Replay it", {replay}}}));
  const std::string point = is_sweep(study) ? " with " + assignments(study.points[example.point].swept) : "";
  return {.title = fmt::format("Run {}{}: ", example.run, point) + badge(ending_status(example.ending)),
          .blocks = std::move(blocks),
          .anchor = fmt::format("{}-{}", &study - report.studies.data() + 1, name_of(example.ending))};
}

/// A terminal leaves out the statistics of a single run, and the example of a run that went well.
Section study_section(const SimulationReport& report, const SimulatedScenario& study) {
  Blocks blocks;
  const auto add = [&](bool is_in_terminal, Blocks more) {
    append(blocks, is_in_terminal ? std::move(more) : Blocks{page_only(std::move(more))});
  };
  add(false, {headline_of(with_capital(outcome_phrase(report, study)) + ".")});
  if (!study.description.empty()) add(false, {Paragraph{study.description}});
  add(!report.is_replay, outcome_blocks(report, study));
  const std::vector<std::string> doubts = caveats(report, study);
  if (!doubts.empty() || !study.warnings.empty()) blocks.emplace_back(BlankLine());
  for (const std::string& doubt : doubts) blocks.emplace_back(caution(prose(doubt)));
  blocks.push_back(warnings_of(study.warnings));
  if (!is_sweep(study)) add(!report.is_replay, time_sections(study.points.front().tally));
  for (const ExampleRun& example : study.examples)
    add(example.ending != RunEnding::Ok || report.is_replay, {example_section(report, study, example)});
  return {on_page("Simulation of ") + study_title(study), std::move(blocks), Section::Frame::Open,
          ending_status(worst_of(study))};
}

std::string tab_title(const SimulationReport& report) {
  if (report.studies.empty()) return "no verdict: Simulation";
  const SimulatedScenario& worst = *std::ranges::min_element(report.studies, {}, worst_of);
  const std::size_t others = report.studies.size() - 1;
  return fmt::format("{}: Simulation of {}{}", outcome_phrase(report, worst), study_title(worst),
                     others > 0 ? ", and " + counted(others, "other scenario") : "");
}

}  // namespace

bool is_sweep(const SimulatedScenario& study) {
  return !study.points.front().swept.empty();
}

std::string replay_command(const SimulationReport& report, const SimulatedScenario& study,
                           const ExampleRun& example) {
  const SweepPoint& point = study.points[example.point];
  return fmt::format(
      "unwedge simulate {} --horizon {}{} --seed {} --run {}",
      selecting_arguments({.file = study.file, .scenario = study.scenario, .options = point.options}),
      duration_text(point.horizon), report.replay_flags, report.seed, example.run);
}

std::string finding_text(const ExampleRun& example) {
  if (!example.finding) return example.saved_finding.text;
  const std::string text = text_of(*example.finding);
  return text.substr(text.find('\n') + 1);
}

Document document_of(const SimulationReport& report) {
  Blocks blocks{errors_of(report.errors)};
  std::uint64_t steps = 0;
  for (const SimulatedScenario& study : report.studies) {
    blocks.emplace_back(study_section(report, study));
    for (const SweepPoint& point : study.points) steps += point.tally.steps;
  }
  if (report.seconds) {
    append(blocks, {BlankLine(), labelled("stats:", fmt::format("{} in {:.3f}s", counted(steps, "step"),
                                                                *report.seconds))});
  }
  return {tab_title(report), std::move(blocks)};
}

}  // namespace unwedge::report
