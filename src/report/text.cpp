#include "report/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/proofs.h"
#include "report/timing.h"

namespace unwedge::report {
namespace {

constexpr std::size_t kWidestName = 40;
constexpr std::size_t kLongestWait = 110;

template <class Steps>
std::size_t name_width(const Steps& steps) {
  std::size_t width = 0;
  for (const StepRef& step : steps) width = std::max(width, step.name.size());
  return std::min(width, kWidestName);
}

void write_steps(Page& page, const std::vector<TraceStep>& steps, std::optional<std::size_t> no_return) {
  const std::size_t digits = std::to_string(steps.size()).size();
  const std::size_t width = name_width(steps);
  std::size_t time_width = 0;
  for (const TraceStep& step : steps)
    time_width = std::max(time_width, step.time ? time_text(step).size() + 2 : 0);
  const std::vector<Repetition> repetitions = repetitions_in(steps);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (const auto skipped = std::ranges::find(repetitions, index, &Repetition::first);
        skipped != repetitions.end()) {
      page.line(std::string(digits + 4, ' '), repetition_sentence(*skipped));
      index += skipped->period * skipped->rounds;
    }
    const TraceStep& step = steps[index];
    std::string lead = fmt::format("{} {:>{}}. {:<{}}{:<{}}  ", index == no_return ? '>' : ' ', index + 1,
                                   digits, time_text(step), time_width, step.name, width);
    std::string said = step_caption(step);
    if (!step_tag(step).empty()) said = fmt::format("[{}] {}", step_tag(step), said);
    if (!said.empty() || step.changes.empty()) {
      page.line(lead, said);
      lead.assign(lead.size(), ' ');
    }
    if (!step.changes.empty()) page.line(lead, assignments(step.changes));
  }
}

void write_waits(Page& page, const Explanation& finding) {
  const std::size_t width = std::max(name_width(finding.lead_in), name_width(finding.cycle));
  const auto write = [&](const char* margin, Wait wait) {
    const std::string lead = fmt::format("{}{:<{}}  ", margin, wait.name, width);
    if (lead.size() + wait_phrase(wait).size() > kLongestWait) {
      if (wait.context.is_obvious) wait.context = {};
      wait.context.destination.clear();
    }
    page.line(lead, wait_phrase(wait));
  };
  const auto write_lead_in = [&](const char* margin) {
    // Its ends say what is stuck and why. A dead end has no other lines, so it may have more.
    const std::size_t count = finding.lead_in.size();
    const std::size_t last = finding.dead_end ? 6 : 3;
    const std::size_t skipped = count > last + 3 ? count - last - 2 : 0;
    for (std::size_t index = 0; index < count; ++index) {
      if (index == 2 && skipped > 0) {
        std::vector<std::string> names;
        for (; names.size() < skipped; ++index) names.push_back(finding.lead_in[index].name);
        page.line(std::string(margin) + "... through ", listed(names, 4));
      }
      write(margin, finding.lead_in[index]);
    }
  };
  if (finding.dead_end) {
    page.heading("Dead end");
    write_lead_in("  ");
    page.line("  ", dead_end_sentence(*finding.dead_end));
  } else if (!finding.cycle.empty()) {
    page.heading("Wait cycle: each step needs the next one");
    write_lead_in("      ");
    for (const Wait& wait : finding.cycle) write(&wait == &finding.cycle.front() ? "  +-> " : "  |   ", wait);
    page.line("  +-- ", "which needs " + finding.cycle.front().name);
  }
  std::vector<std::string> others;
  others.reserve(finding.also_blocked.size());
  for (const Wait& wait : finding.also_blocked) others.push_back(wait.name);
  if (!others.empty()) page.line("  Also blocked: ", listed(others, 6));
}

void write_trace(Page& page, const Explanation& finding) {
  if (finding.verdict == Verdict::Unreachable) return;
  page.heading("Trace");
  if (!finding.start_choices.empty()) page.line("  Starting with ", assignments(finding.start_choices));
  if (finding.trace.empty()) page.line("  No steps: the system starts there.");
  write_steps(page, without_resets(finding), no_return_index(finding));
  if (finding.verdict == Verdict::Starvation) {
    page.heading("Then this loop can repeat for ever");
    write_steps(page, finding.repeats, std::nullopt);
  }
  for (const auto& [caption, list] : aftermath_parts(finding)) page.line("  " + caption, list);
}

void write_ways_out(Page& page, const Explanation& finding) {
  if (const auto& point = finding.point_of_no_return) {
    page.heading("Point of no return");
    page.line("  ", no_return_sentence(finding));
    const std::vector<std::string> lucky = step_names(point->lucky);
    if (!lucky.empty()) page.line("  Lucky ordering: ", listed(lucky, 12));
  }
  if (finding.workarounds.empty() && !finding.remedies_tried) return;
  page.heading(finding.workarounds.size() > 1 ? "Workarounds" : "Workaround");
  if (finding.workarounds.empty())
    page.line("  None: no remedy, and no pair of remedies, gets the system out.");
  for (const Workaround& workaround : finding.workarounds) {
    page.line("  ", fmt::format("{} {}.", remedy_names(workaround), effect_phrase(workaround)));
    for (const StepRef& remedy : workaround.remedies) {
      if (!remedy.description.empty()) page.line("    " + remedy.description);
    }
  }
}

void write_finding(Page& page, const Explanation& finding) {
  page.line("  ", headline(finding) + " " + certainty_sentence(finding));
  if (finding.property && !finding.property->description.empty())
    page.line("  ", finding.property->description);
  if (!finding.unmet.empty()) page.line("  Unmet: ", finding.unmet);
  write_waits(page, finding);
  write_trace(page, finding);
  if (const auto& window = finding.window) {
    page.heading("Timing");
    page.line("  ", window->summary);
    for (const std::string& condition : window->conditions) page.line("  - ", condition);
  }
  write_ways_out(page, finding);
}

void write_notes(Page& page, const CheckResult& result) {
  if (!result.findings.empty() && (!result.warnings.empty() || result.stats)) page.line("");
  for (const Warning& warning : result.warnings) page.line("  warning: ", warning.message);
  if (const auto& stats = result.stats) {
    page.line("  stats: ", stats_phrase(result));
    for (const ReductionNote& reduction : stats->reductions)
      page.line(fmt::format("  {}: ", reduction.name), reduction_phrase(reduction));
    if (!stats->unfired_steps.empty()) page.line("  never fired: ", listed(stats->unfired_steps));
  }
}

}  // namespace

std::string render_text(const CheckResult& result) {
  Page page;
  page.line(fmt::format("{}: {}", subject(result), name_of(result.verdict)));
  if (result.incomplete) page.line("  ", limit_sentence(result));
  if (result.verdict == Verdict::Ok) {
    for (const std::string& line : coverage(result)) page.line("  ", line);
    for (const WitnessTrace& witness : result.witnesses) page.line("  ", witness_phrase(witness));
  }
  for (std::size_t index = 0; index < result.findings.size(); ++index) {
    if (const std::string title = finding_title(result, index); !title.empty()) page.heading(title);
    write_finding(page, result.findings[index]);
  }
  if (result.verdict != Verdict::Ok && !result.proofs.empty()) {
    if (!result.findings.empty()) page.heading("Properties");
    for (const std::string& sentence : proof_sentences(result)) page.line("  ", sentence);
  }
  write_notes(page, result);
  return page.take();
}

std::string render_untitled_text(const CheckResult& result) {
  const std::string text = render_text(result);
  return text.substr(text.find('\n') + 1);
}

std::string render_text(const CheckReport& report) {
  std::string text;
  for (const CheckResult& result : report.results) text += (text.empty() ? "" : "\n") + render_text(result);
  return text;
}

std::string render_text(const TestReport& report) {
  Page page;
  std::string failures;
  std::size_t failed = 0;
  std::string last_heading;
  for (const TestCase& test : report.cases) {
    const CheckResult& result = test.result;
    const std::string heading =
        result.scenario ? result.file + ", scenario " + *result.scenario : result.file;
    if (heading != std::exchange(last_heading, heading)) page.line(heading);
    page.line(fmt::format("  {}  {} ({}{})", test.passed() ? "pass" : "FAIL", test.expectation,
                          result.engine == EngineKind::Runs ? "found by a run" : states_phrase(result),
                          result.stats ? fmt::format(", {:.3f}s", result.stats->seconds) : ""));
    if (test.passed()) continue;
    ++failed;
    failures += fmt::format("\n{}:{}: {}\n{}", printable(test.location.file), test.location.line,
                            printable(test.failure), render_text(result));
  }
  return fmt::format("{}{}\n{} passed, {} failed{}\n", page.take(), failures, report.cases.size() - failed,
                     failed, report.errors.empty() ? "" : ", " + counted(report.errors.size(), "error"));
}

}  // namespace unwedge::report
