#include "report/document/diagrams.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/phrases.h"
#include "report/document/mermaid_text.h"
#include "report/document/shorten.h"

namespace unwedge::report {
namespace {

// GitHub shrinks a diagram to the width of the page, so one large label makes every other too small to read.
constexpr std::size_t kLongestLabel = 100;
constexpr std::size_t kMostChangesInLabel = 4;

std::string label(std::string_view text) {
  return mermaid_text(clipped(text, kLongestLabel));
}

/// The indexes of the steps that are not tests, or of all of them if every one is.
std::vector<std::size_t> worth_drawing(const std::vector<Trace::Step>& steps,
                                       std::optional<std::size_t> no_return) {
  const bool only_tests = std::ranges::all_of(steps, &Trace::Step::is_test);
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (only_tests || !steps[index].is_test || index == no_return) chosen.push_back(index);
  }
  return chosen;
}

/// Draws a step as an arrow to each other component that it changes, and as a note for the rest.
class Sequence {
 public:
  /// Without `first_number` the steps come in no order, and get no numbers.
  void add(const std::vector<Trace::Step>& steps, std::size_t most, std::optional<std::size_t> first_number,
           std::optional<std::size_t> no_return) {
    const std::vector<std::size_t> chosen = worth_drawing(steps, no_return);
    std::optional<std::size_t> landmark;
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      if (chosen[at] == no_return) landmark = at;
    }
    std::size_t next = 0;
    for (const ShownItem kept : without_middle(chosen.size(), most, landmark)) {
      const std::size_t index = chosen[kept.index];
      const Trace::Step& step = steps[index];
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

  std::string text() const { return lanes_.empty() ? "" : "sequenceDiagram\n" + participants_ + body_; }

 private:
  /// Lanes are numbered as they are first drawn in.
  std::size_t lane_of(const Trace::Name& name) {
    const auto [entry, is_new] = lanes_.emplace(name.lane, lanes_.size());
    if (is_new) participants_ += fmt::format("  participant p{} as {}\n", entry->second, label(name.lane));
    return entry->second;
  }

  void note(const Trace::Step& step, const std::string& text) {
    line(fmt::format("Note over p{}: {}", lane_of(step.name), text));
  }

  void add_step(const Trace::Step& step, const std::string& number) {
    const std::size_t actor = lane_of(step.name);
    std::string title = number + label(step.name.within_lane);
    if (!step.tag.empty()) title += fmt::format(" ({})", step.tag);
    if (step.is_test) title += "<br>" + label(step.caption);

    std::map<std::size_t, std::string> changes;
    for (std::size_t index = 0; index < std::min(step.changes.size(), kMostChangesInLabel); ++index) {
      const Trace::Change& change = step.changes[index];
      changes[lane_of(change.name)] +=
          "<br>" + label(fmt::format("{} = {}", change.name.within_lane, change.value));
    }
    if (step.changes.size() > kMostChangesInLabel) {
      changes[actor] += "<br>and " + counted(step.changes.size() - kMostChangesInLabel, "more change");
    }
    if (changes.empty() || changes.contains(actor)) note(step, title + changes[actor]);
    for (const auto& [lane, text] : changes) {
      if (lane != actor) line(fmt::format("p{}->>p{}: {}{}", actor, lane, title, text));
    }
  }

  std::map<std::string, std::size_t> lanes_;
  std::string participants_;
  std::string body_;
};

}  // namespace

std::string wait_diagram(const WaitChain& chain, std::size_t most_links) {
  if (chain.links.empty()) return "";
  std::string nodes;
  std::string edges;
  std::size_t last = 0;
  const auto lead_to = [&](const std::string& node) {
    edges += fmt::format("  w{} -->|\"waits for {}\"| {}\n", last, label(chain.links[last].waits_for), node);
  };
  for (const auto [index, left_out] : without_middle(chain.links.size(), most_links, chain.cycle_start)) {
    nodes += fmt::format("  w{}[\"{}\"]\n", index, label(chain.links[index].name));
    if (left_out > 0) {
      nodes += fmt::format("  gap{}([\"{} left out\"])\n", index, counted(left_out, "step"));
      lead_to(fmt::format("gap{0} --> w{0}", index));
    } else if (index > 0) {
      lead_to(fmt::format("w{}", index));
    }
    last = index;
  }
  if (chain.dead_end) nodes += fmt::format("  stuck([\"{}\"])\n", label(chain.dead_end->reason));
  lead_to(chain.dead_end ? "stuck" : fmt::format("w{}", chain.cycle_start));
  return "flowchart TD\n" + nodes + edges;
}

std::string sequence_diagram(const Trace& trace, std::size_t most_steps) {
  Sequence sequence;
  sequence.add(trace.steps, most_steps, 1, trace.no_return);
  if (!trace.loop.empty()) {
    sequence.line("loop for ever");
    sequence.add(trace.loop, most_steps / 2,
                 trace.loop_title.empty() ? std::nullopt : std::optional(trace.steps.size() + 1),
                 std::nullopt);
    sequence.line("end");
  }
  return sequence.text();
}

}  // namespace unwedge::report
