#include "report/results/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/duration.h"
#include "base/phrases.h"
#include "report/results/lanes.h"
#include "report/results/parts.h"
#include "report/results/phrases.h"
#include "report/results/steps.h"

namespace unwedge::report {
namespace {

// Of the steps that a sentence names: two lines of those that repeat, and about one of any others.
constexpr std::size_t kMostRepeatsNamed = 12;
constexpr std::size_t kMostCausesNamed = 8;
constexpr std::size_t kMostBlockedNamed = 6;

void add_summary(Blocks& blocks, const Explanation& finding) {
  blocks.emplace_back(headline_of(headline(finding), certainty_sentence(finding)));
  if (finding.error) blocks.push_back(excerpt_of(*finding.error));
  const auto& property = finding.property;
  if (property && !property->description.empty())
    blocks.emplace_back(Paragraph{property->description, Paragraph::Role::Quote});
  if (property) {
    const Text declaration =
        code(fmt::format("{} {}: {}", property->kind, property->name, property->condition));
    blocks.push_back(page_only({Paragraph{declaration + " (" + file_and_line(property->location) + ")"}}));
  }
  if (finding.unmet.empty()) return;
  const Block unmet = labelled("Unmet:", code(finding.unmet));
  blocks.push_back(property && property->condition == finding.unmet ? terminal_only({unmet}) : unmet);
}

WaitChain chain_of(const Explanation& finding) {
  WaitChain chain{.cycle_start = finding.lead_in.size()};
  for (const auto* waits : {&finding.lead_in, &finding.cycle}) {
    for (const Wait& wait : *waits) {
      // Only the name of a component that the wait does not name already is worth a second line.
      Wait shorter = wait;
      if (wait.context.is_obvious && wait.refusal.empty()) shorter.context = {};
      shorter.context.destination.clear();
      chain.links.push_back({wait.name, wait.description, file_and_line(wait.location), wait.waits_for,
                             wait_phrase(wait), wait_phrase(shorter).plain(Medium::Terminal)});
    }
  }
  if (const auto& end = finding.dead_end)
    chain.dead_end = WaitChain::DeadEnd{end->reason, dead_end_sentence(*end)};
  return chain;
}

Section waits_section(const Explanation& finding) {
  Section section{.frame = Section::Frame::Left};
  if (finding.dead_end || !finding.cycle.empty()) {
    section.title =
        finding.dead_end ? "Dead end" : "Wait cycle" + in_terminal(": each step needs the next one");
    section.blocks.emplace_back(chain_of(finding));
  }
  std::vector<std::string> others;
  others.reserve(finding.also_blocked.size());
  for (const Wait& wait : finding.also_blocked) others.push_back(wait.name);
  if (!others.empty())
    section.blocks.emplace_back(labelled("Also blocked:", listed(others, kMostBlockedNamed)));
  return section;
}

/// `shown` is `steps` again, with only the changes that a reader needs.
std::vector<Trace::Step> in_lanes(const Lanes& lanes, const std::vector<TraceStep>& steps,
                                  const std::vector<TraceStep>& shown) {
  std::vector<Trace::Step> placed;
  placed.reserve(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const TraceStep& step = steps[index];
    Trace::Step entry{.name = Lanes::of_step(step),
                      .is_test = step.kind == TraceStep::Kind::Test,
                      .outcome = step.outcome,
                      .tag = std::string(step_tag(step)),
                      .caption = step_caption(step),
                      .time = step.time ? duration_text(*step.time) : "",
                      .place = file_and_line(step.location)};
    const std::vector<Binding>& kept = shown[index].changes;
    for (const Binding& change : step.changes) {
      const bool is_shown =
          entry.changes.size() < kept.size() && kept[entry.changes.size()].name == change.name;
      (is_shown ? entry.changes : entry.resets)
          .push_back({lanes.of_variable(change.path), to_text(change.value)});
    }
    placed.push_back(std::move(entry));
  }
  return placed;
}

/// What follows the trace, and what undoes the goal or would take luck.
std::vector<Paragraph> ending_of(const Explanation& finding) {
  std::vector<Paragraph> ending;
  // If the explanation was cut short, what happens next is not known.
  const bool is_end_known = !finding.repeats.empty() || !finding.unmet.empty();
  if (is_end_known && (finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock)) {
    std::vector<std::string> names = step_names(finding.repeats);
    if (names.empty() && !finding.repeats.empty()) names.push_back(finding.repeats.front().name);
    ending.push_back(names.empty() ? Paragraph{"Then nothing more can happen."}
                                   : labelled("Then, for ever:", listed(names, kMostRepeatsNamed)));
  }
  if (!finding.undone_by.empty())
    ending.push_back(labelled("The goal is undone by:", listed(finding.undone_by, kMostCausesNamed)));
  if (!finding.needs_luck.empty()) {
    ending.push_back(
        labelled("A way out, but enabled only now and then:", listed(finding.needs_luck, kMostCausesNamed)));
  }
  return ending;
}

Section trace_section(const Explanation& finding) {
  const Lanes lanes(finding);
  Trace trace{
      .steps = in_lanes(lanes, finding.trace, without_resets(finding)),
      .no_return = no_return_index(finding),
      .loop = in_lanes(lanes, finding.repeats, finding.repeats),
      .loop_title = finding.verdict == Verdict::Starvation ? "Then this loop can repeat for ever" : "",
      .ending = ending_of(finding)};
  for (const Binding& variable : finding.start)
    trace.start.push_back({{variable.name}, to_text(variable.value)});
  if (const auto& point = finding.point_of_no_return)
    trace.lucky = in_lanes(lanes, point->lucky, point->lucky);

  Section section{in_terminal("Trace") + on_page("How it happens")};
  if (!finding.start_choices.empty())
    section.blocks.emplace_back(labelled("Starting with", code(assignments(finding.start_choices))));
  if (finding.trace.empty()) section.blocks.emplace_back(Paragraph{"No steps: the system starts there."});
  section.blocks.emplace_back(std::move(trace));
  return section;
}

Section no_return_section(const Explanation& finding) {
  const PointOfNoReturn& point = *finding.point_of_no_return;
  Section section{"Point of no return", {Paragraph{no_return_sentence(finding)}}, Section::Frame::Right};
  if (std::vector<std::string> names = step_names(point.lucky); !names.empty())
    section.blocks.emplace_back(LuckyOrdering{point.index.value_or(0) + 1, std::move(names)});
  return section;
}

Section workarounds_section(const std::vector<Workaround>& workarounds) {
  Series series{"workaround"};
  for (const Workaround& workaround : workarounds) {
    // A remedy's description is usually the command to run.
    Commands commands{.is_shell = false};
    for (const StepRef& remedy : workaround.remedies) {
      if (!remedy.description.empty()) commands.lines.push_back(remedy.description);
    }
    series.items.push_back({Paragraph{workaround_sentence(workaround)}, Indented{{std::move(commands)}}});
  }
  if (workarounds.empty())
    series.items.push_back({Paragraph{"None: no remedy, and no pair of remedies, gets the system out."}});
  return {workarounds.size() > 1 ? "Workarounds" : "Workaround", {std::move(series)}, Section::Frame::Right};
}

}  // namespace

Blocks blocks_of(const Explanation& finding) {
  Blocks blocks;
  add_summary(blocks, finding);
  blocks.emplace_back(waits_section(finding));
  if (finding.verdict != Verdict::Unreachable) blocks.emplace_back(trace_section(finding));
  if (const auto& window = finding.window) {
    blocks.emplace_back(
        Section{"Timing",
                {Paragraph{window->summary}, list_of(window->conditions, List::Marker::Bullet)},
                Section::Frame::Left});
  }
  if (finding.point_of_no_return) blocks.emplace_back(no_return_section(finding));
  if (!finding.workarounds.empty() || finding.remedies_tried)
    blocks.emplace_back(workarounds_section(finding.workarounds));
  return blocks;
}

}  // namespace unwedge::report
