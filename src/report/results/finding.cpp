#include "report/results/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/duration.h"
#include "base/phrases.h"
#include "report/results/lanes.h"
#include "report/results/parts.h"
#include "report/results/phrases.h"
#include "report/results/plain_finding.h"
#include "report/results/steps.h"
#include "report/results/workarounds.h"

namespace unwedge::report {
namespace {

// Of the steps that a sentence names: two lines of those that repeat, and about one of any others.
constexpr std::size_t kMostRepeatsNamed = 12;
constexpr std::size_t kMostCausesNamed = 8;
constexpr std::size_t kMostBlockedNamed = 6;

/// A goal's description says what should have come about, so it never stands without this.
std::string property_label(const PropertyRef& property) {
  return property.kind == "invariant" ? "What must always hold:" : "What should happen:";
}

Blocks opening_of(const Explanation& finding) {
  // Bold text can hold no code.
  const std::string title = title_of(finding);
  Blocks blocks{Paragraph{in_terminal(title) + on_page(strong(prose(title).plain(Medium::Page))),
                          Paragraph::Role::Headline}};
  if (finding.error) blocks.push_back(excerpt_of(*finding.error));
  std::string cause = cause_of(finding);
  if (const std::string certainty = certainty_sentence(finding); !certainty.empty())
    cause += (cause.empty() ? "" : " ") + certainty;
  if (!cause.empty()) blocks.emplace_back(Paragraph{prose(cause)});
  if (finding.property && !finding.property->description.empty()) {
    const Block aim = labelled(property_label(*finding.property), finding.property->description);
    blocks.push_back(finding.verdict == Verdict::Deadlock ? page_only({aim}) : aim);
  }
  return blocks;
}

Section story_section(const Explanation& finding) {
  List steps{.marker = List::Marker::Number};
  for (const StoryStep& step : story_of(finding)) {
    const std::optional<std::int64_t> time = finding.trace[step.index].time;
    steps.items.push_back({(time ? "At " + duration_text(*time) + ": " : "") +
                           prose(story_sentence(finding, step)) +
                           (step.is_fatal ? " " + strong("From here on it cannot finish.") : "")});
  }
  Blocks blocks;
  if (!finding.start_choices.empty())
    blocks.emplace_back(labelled("Starting with", code(assignments(finding.start_choices))));
  if (!steps.items.empty()) blocks.emplace_back(std::move(steps));
  if (const std::string refrain = refrain_sentence(finding); !refrain.empty())
    blocks.emplace_back(Paragraph{prose(refrain)});
  if (finding.blame) {
    blocks.emplace_back(Paragraph{strong("Look at") + " " + code(file_and_line(finding.blame->location)) +
                                  ": " + prose(blame_sentence(finding))});
  }
  return {blocks.empty() ? "" : "How it happens", std::move(blocks)};
}

Section property_section(const Explanation& finding) {
  const auto& property = finding.property;
  if (!property) return {};
  Blocks blocks{Paragraph{headline(finding)}};
  const Text declaration =
      code(fmt::format("{} {}: {}", property->kind, property->name, property->condition));
  blocks.push_back(page_only({Paragraph{declaration + " (" + file_and_line(property->location) + ")"}}));
  if (!finding.unmet.empty()) {
    const Block unmet = labelled("Unmet:", code(finding.unmet));
    blocks.push_back(property->condition == finding.unmet ? terminal_only({unmet}) : unmet);
  }
  return {"In the model's terms", std::move(blocks), Section::Frame::Left};
}

/// A duration that the user did not write is no argument against a finding that ignores durations.
Section timing_section(const Explanation& finding) {
  const auto& window = finding.window;
  if (!window || window->rests_on_defaults) return {};
  return {"Timing",
          {Paragraph{window->summary}, list_of(window->conditions, List::Marker::Bullet)},
          Section::Frame::Left};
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

  Section section{"Trace"};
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

Fold details_of(const Explanation& finding) {
  Blocks blocks{property_section(finding), waits_section(finding)};
  if (finding.verdict != Verdict::Unreachable) blocks.emplace_back(trace_section(finding));
  blocks.emplace_back(timing_section(finding));
  if (finding.point_of_no_return) blocks.emplace_back(no_return_section(finding));
  return {"The full trace, with the model's names", std::move(blocks),
          "--verbose shows the full trace, with the model's names."};
}

}  // namespace

Blocks blocks_of(const Explanation& finding, bool folds_workarounds) {
  Blocks blocks = opening_of(finding);
  blocks.emplace_back(story_section(finding));
  Fold details = details_of(finding);
  if (!finding.workarounds.empty() || finding.remedies_tried)
    (folds_workarounds ? details.blocks : blocks).emplace_back(workarounds_section(finding.workarounds));
  blocks.emplace_back(std::move(details));
  return blocks;
}

}  // namespace unwedge::report
