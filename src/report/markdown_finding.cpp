#include "report/markdown_finding.h"

#include <fmt/core.h>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/diagrams.h"
#include "report/phrases.h"
#include "report/shorten.h"
#include "report/timing.h"

namespace unwedge::report {
namespace {

void write_summary(MarkdownPage& page, const Explanation& finding) {
  const std::string certainty = certainty_sentence(finding);
  page.block(fmt::format("**{}**{}", page.text(headline(finding)),
                         certainty.empty() ? "" : " " + page.text(certainty)));
  if (finding.error) write_error(page, *finding.error);
  if (!finding.property) return;
  const PropertyRef& property = *finding.property;
  if (!property.description.empty()) page.block("> " + page.text(property.description));
  std::vector<std::string> facts{fmt::format("{} ({})", page.code(property_caption(property)),
                                             page.text(file_and_line(property.location)))};
  if (!finding.unmet.empty() && finding.unmet != property.condition) {
    facts.push_back("Unmet: " + page.code(finding.unmet));
  }
  page.list(facts);
}

void write_diagram(MarkdownPage& page, std::string (*draw)(const Explanation&, std::size_t),
                   const Explanation& finding) {
  if (page.detail().drawn == 0) return;
  const std::string diagram = draw(finding, page.detail().drawn);
  if (!diagram.empty()) page.fence("mermaid", diagram);
}

/// The shared phrase, with the condition set as code.
std::string wait_line(const MarkdownPage& page, const Wait& wait) {
  const std::string phrase = wait_phrase(wait);
  const std::string core = "waits for " + wait.waits_for;
  const std::size_t at = phrase.find(core);
  if (at == std::string::npos) return page.text(phrase);
  const std::string rest = phrase.substr(at + core.size());
  return fmt::format("{}waits for {}{}{}", page.text(phrase.substr(0, at)), page.code(wait.waits_for),
                     rest.starts_with(' ') ? " " : "", page.text(rest));
}

void write_waits(MarkdownPage& page, const Explanation& finding, int level) {
  if (finding.cycle.empty() && !finding.dead_end) return;
  page.heading(level, finding.dead_end ? "Dead end" : "Wait cycle");
  write_diagram(page, wait_diagram, finding);
  std::vector<std::string> lines;
  for (const auto* waits : {&finding.lead_in, &finding.cycle}) {
    for (const Wait& wait : *waits) lines.push_back(page.code(wait.name) + " " + wait_line(page, wait));
  }
  if (!finding.cycle.empty()) lines.back() += ", which needs " + page.code(finding.cycle.front().name);
  page.list(lines);
  if (finding.dead_end) page.block(page.text(dead_end_sentence(*finding.dead_end)));
  if (!finding.also_blocked.empty()) page.block(page.text(also_blocked_sentence(finding)));
}

std::string changes_cell(const MarkdownPage& page, const std::vector<Binding>& changes) {
  constexpr std::size_t kMostChanges = 8;
  std::vector<std::string> parts;
  parts.reserve(changes.size());
  for (const Binding& change : changes) parts.push_back(page.code(assignments({change})));
  return listed(parts, kMostChanges);
}

void write_steps(MarkdownPage& page, const std::vector<TraceStep>& steps, std::size_t first_number,
                 std::optional<std::size_t> no_return = std::nullopt) {
  if (steps.empty()) return;
  std::vector<std::vector<std::string>> rows{{"#", "Step", "What happens", "Changes"}};
  bool has_captions = false;
  for (const auto [index, left_out] : without_middle(steps.size(), page.detail().rows, no_return)) {
    if (left_out > 0) rows.push_back({"…", fmt::format("_{} left out_", counted(left_out, "step")), "", ""});
    const TraceStep& step = steps[index];
    std::string name = page.code(step.name);
    if (!step_tag(step).empty()) name += fmt::format(" ({})", step_tag(step));
    if (step.time) name += " at " + time_text(step);
    if (index == no_return) name += " **point of no return**";
    const std::string caption = page.text(step_caption(step));
    has_captions = has_captions || !caption.empty();
    rows.push_back({std::to_string(first_number + index), name, caption, changes_cell(page, step.changes)});
  }
  if (!has_captions) {
    for (auto& row : rows) row.erase(row.begin() + 2);
  }
  page.table(rows);
}

void write_trace(MarkdownPage& page, const Explanation& finding, int level) {
  if (finding.verdict == Verdict::Unreachable) return;
  page.heading(level, "How it happens");
  if (!finding.start_choices.empty()) {
    page.block(fmt::format("Starting with {}.", changes_cell(page, finding.start_choices)));
  }
  if (finding.trace.empty()) page.block("No steps: the system starts there.");
  write_diagram(page, sequence_diagram, finding);
  write_steps(page, without_resets(finding), 1, no_return_index(finding));
  if (finding.verdict == Verdict::Starvation) {
    page.block("Then this loop can repeat for ever:");
    write_steps(page, finding.repeats, finding.trace.size() + 1);
  }
  for (const std::string& sentence : aftermath(finding)) page.block(page.text(sentence));
}

void write_window(MarkdownPage& page, const Explanation& finding, int level) {
  if (!finding.window) return;
  page.heading(level, "Timing");
  page.block(page.text(finding.window->summary));
  page.text_list(finding.window->conditions);
}

void write_no_return(MarkdownPage& page, const Explanation& finding, int level) {
  if (!finding.point_of_no_return) return;
  const PointOfNoReturn& point = *finding.point_of_no_return;
  page.heading(level, "Point of no return");
  page.block(page.text(no_return_sentence(finding)));
  const std::vector<std::string> names = step_names(point.lucky);
  if (names.empty()) return;
  std::vector<std::string> parts;
  for (const auto [index, left_out] : without_middle(names.size(), page.detail().rows / 4 + 8)) {
    if (left_out > 0) parts.push_back(fmt::format("_{} left out_", counted(left_out, "step")));
    parts.push_back(page.code(names[index]));
  }
  page.block(fmt::format("The lucky ordering, from step {} on: {}.", *point.index + 1, listed(parts)));
}

void write_workarounds(MarkdownPage& page, const Explanation& finding, int level) {
  if (finding.workarounds.empty() && !finding.remedies_tried) return;
  page.heading(level, finding.workarounds.size() > 1 ? "Workarounds" : "Workaround");
  if (finding.workarounds.empty()) page.block(std::string(kNoWorkaround));
  for (const auto [index, left_out] : without_middle(finding.workarounds.size(), page.detail().rows)) {
    if (left_out > 0) page.block(fmt::format("_{} left out._", counted(left_out, "workaround")));
    const Workaround& workaround = finding.workarounds[index];
    page.block(
        fmt::format("**{}** {}.", page.text(remedy_names(workaround)), page.text(effect_phrase(workaround))));
    // A remedy's description is usually the command to run.
    std::string commands;
    for (const StepRef& remedy : workaround.remedies) {
      if (remedy.description.empty()) continue;
      commands += printable(clipped(remedy.description, page.detail().characters)) + "\n";
    }
    if (!commands.empty()) page.fence("text", commands);
  }
}

}  // namespace

void write_finding(MarkdownPage& page, const Explanation& finding, int level) {
  write_summary(page, finding);
  write_waits(page, finding, level);
  write_trace(page, finding, level);
  write_window(page, finding, level);
  write_no_return(page, finding, level);
  write_workarounds(page, finding, level);
}

void write_error(MarkdownPage& page, const Diagnostic& error) {
  page.fence("text", clipped(render(error), page.detail().characters + 400));
}

}  // namespace unwedge::report
