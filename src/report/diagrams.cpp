#include "report/diagrams.h"

#include <fmt/core.h>

#include <map>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/lanes.h"
#include "report/mermaid_text.h"
#include "report/phrases.h"
#include "report/shorten.h"

namespace unwedge::report {
namespace {

constexpr std::size_t kLongestLabel = 100;
constexpr std::size_t kMostChanges = 4;

std::string label(std::string_view text) {
  return mermaid_text(clipped(text, kLongestLabel));
}

/// Draws a step as an arrow to each other component that it changes, and as a note for the rest.
class Sequence {
 public:
  explicit Sequence(const Explanation& finding) : lanes_(finding) {}

  /// `chosen` holds indexes of steps. Without `first_number` they come in no order, and get no numbers.
  void add(const std::vector<TraceStep>& steps, const std::vector<std::size_t>& chosen, std::size_t most,
           std::optional<std::size_t> first_number, std::optional<std::size_t> no_return) {
    std::optional<std::size_t> landmark;
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      if (chosen[at] == no_return) landmark = at;
    }
    std::size_t next = 0;
    for (const Kept kept : without_middle(chosen.size(), most, landmark)) {
      const std::size_t index = chosen[kept.index];
      const TraceStep& step = steps[index];
      if (kept.left_out_before > 0) note(step, counted(index - next, "step") + " left out");
      next = index + 1;
      if (index == no_return) line("rect rgba(248, 81, 73, 0.2)");
      add_step(step, first_number ? fmt::format("{}. ", *first_number + index) : "");
      if (index == no_return) {
        note(step, "point of no return");
        line("end");
      }
    }
  }

  void line(const std::string& text) { body_ += "  " + text + "\n"; }

  std::string text() const {
    if (lanes_.titles().empty()) return "";
    std::string text = "sequenceDiagram\n";
    for (std::size_t lane = 0; lane < lanes_.titles().size(); ++lane) {
      text += fmt::format("  participant p{} as {}\n", lane, label(lanes_.titles()[lane]));
    }
    return text + body_;
  }

 private:
  void note(const TraceStep& step, const std::string& text) {
    line(fmt::format("Note over p{}: {}", lanes_.of_step(step), text));
  }

  void add_step(const TraceStep& step, const std::string& number) {
    const std::size_t actor = lanes_.of_step(step);
    std::string title = number + label(lanes_.name_within(actor, step.name));
    if (!step_tag(step).empty()) title += fmt::format(" ({})", step_tag(step));
    if (step.kind == TraceStep::Kind::Test) title += "<br>" + label(step_caption(step));

    std::map<std::size_t, std::string> changes;
    for (std::size_t index = 0; index < std::min(step.changes.size(), kMostChanges); ++index) {
      const Binding& change = step.changes[index];
      const std::size_t lane = lanes_.of_variable(change.name);
      changes[lane] += "<br>" + label(assignments({{lanes_.name_within(lane, change.name), change.value}}));
    }
    if (step.changes.size() > kMostChanges) {
      changes[actor] += "<br>and " + counted(step.changes.size() - kMostChanges, "more change");
    }
    if (changes.empty() || changes.contains(actor)) note(step, title + changes[actor]);
    for (const auto& [lane, text] : changes) {
      if (lane != actor) line(fmt::format("p{}->>p{}: {}{}", actor, lane, title, text));
    }
  }

  Lanes lanes_;
  std::string body_;
};

/// The indexes of the steps that are not tests, or of all of them if every one is.
std::vector<std::size_t> worth_drawing(const std::vector<TraceStep>& steps,
                                       std::optional<std::size_t> no_return) {
  const bool only_tests = step_names(steps).empty();
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (only_tests || steps[index].kind != TraceStep::Kind::Test || index == no_return)
      chosen.push_back(index);
  }
  return chosen;
}

}  // namespace

std::string wait_diagram(const Explanation& finding, std::size_t most_waits) {
  std::vector<Wait> waits = finding.lead_in;
  waits.insert(waits.end(), finding.cycle.begin(), finding.cycle.end());
  if (waits.empty()) return "";
  const std::size_t cycle_start = finding.lead_in.size();

  std::string nodes;
  std::string edges;
  std::size_t last = 0;
  const auto link_to = [&](const std::string& node) {
    edges += fmt::format("  w{} -->|\"waits for {}\"| {}\n", last, label(waits[last].waits_for), node);
  };
  for (const auto [index, left_out] : without_middle(waits.size(), most_waits, cycle_start)) {
    nodes += fmt::format("  w{}[\"{}\"]\n", index, label(waits[index].name));
    if (left_out > 0) {
      nodes += fmt::format("  gap{}([\"{} left out\"])\n", index, counted(left_out, "step"));
      link_to(fmt::format("gap{0} --> w{0}", index));
    } else if (index > 0) {
      link_to(fmt::format("w{}", index));
    }
    last = index;
  }
  if (finding.dead_end) {
    nodes += fmt::format("  stuck([\"{}\"])\n", label(finding.dead_end->reason));
    link_to("stuck");
  } else if (!finding.cycle.empty()) {
    link_to(fmt::format("w{}", cycle_start));
  }
  return "flowchart TD\n" + nodes + edges;
}

std::string sequence_diagram(const Explanation& finding, std::size_t most_steps) {
  const std::optional<std::size_t> no_return = no_return_index(finding);
  Sequence sequence(finding);
  sequence.add(without_resets(finding), worth_drawing(finding.trace, no_return), most_steps, 1, no_return);
  if (!finding.repeats.empty()) {
    const bool is_ordered = finding.verdict == Verdict::Starvation;
    sequence.line("loop for ever");
    sequence.add(finding.repeats, worth_drawing(finding.repeats, std::nullopt), most_steps / 2,
                 is_ordered ? std::optional(finding.trace.size() + 1) : std::nullopt, std::nullopt);
    sequence.line("end");
  }
  return sequence.text();
}

}  // namespace unwedge::report
