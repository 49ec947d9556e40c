#include "engines/symbolic/transitions.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace unwedge::symbolic {

Transitions::Transitions(Encoding& encoding, std::span<const StepId> steps, const Set& quiet,
                         const Restriction& restriction)
    : encoding_(encoding), quiet_(quiet), prompt_(encoding), timeouts_(encoding) {
  for (const StepId step : steps) {
    const Relation relation =
        encoding.relation_of(step, restriction ? restriction(step) : encoding.updates[step].enabled);
    if (relation == Relations::kNever) continue;
    steps_.push_back(step);
    if (encoding.system.steps[step].kind == Step::Kind::Timeout) {
      timeouts_.add(relation);
    } else {
      prompt_steps_.push_back(step);
      prompt_.add(relation);
    }
  }
  std::ranges::sort(steps_);
  std::ranges::sort(prompt_steps_);
}

Saturation& Transitions::Group::forward() {
  return forward_ ? *forward_ : forward_.emplace(encoding_.sets, encoding_.relations, relations_);
}

Saturation& Transitions::Group::backward() {
  if (backward_) return *backward_;
  std::vector<Relation> inverses;
  inverses.reserve(relations_.size());
  for (const Relation relation : relations_) inverses.push_back(encoding_.relations.inverse(relation));
  return backward_.emplace(encoding_.sets, encoding_.relations, inverses);
}

Set Transitions::after_timeouts(const Set& from) {
  return timeouts_.empty() || quiet_.empty() ? Set() : timeouts_.forward().successors(from & quiet_);
}

Set Transitions::before_timeouts(const Set& to) {
  return timeouts_.empty() || quiet_.empty() ? Set() : timeouts_.backward().successors(to) & quiet_;
}

Set Transitions::successors(const Set& from) {
  return prompt_.forward().successors(from) | after_timeouts(from);
}

Set Transitions::predecessors(const Set& to, const Set& within) {
  return to.empty() ? to : (prompt_.backward().successors(to) | before_timeouts(to)) & within;
}

Set Transitions::closure(const Set& from, const std::optional<Set>& within) {
  return within ? prompt_.forward().closure(from, *within) : prompt_.forward().closure(from);
}

Set Transitions::forward(const Set& from, const std::optional<Set>& within) {
  for (Set reached = closure(from, within);;) {
    const Set grown = reached | closure(after_timeouts(reached), within);
    if (grown == reached) return reached;
    reached = grown;
  }
}

Set Transitions::backward(const Set& to, const Set& within) {
  if (to.empty()) return to;
  Saturation& saturation = prompt_.backward();
  for (Set reached = saturation.closure(to, within);;) {
    const Set timing_out = (before_timeouts(reached) & within) - reached;
    if (timing_out.empty()) return reached;
    reached = saturation.closure(reached | timing_out, within);
  }
}

StepId Transitions::step_between(const State& from, const State& to) const {
  return encoding_.step_between(from, to, steps_from(from));
}

std::span<const StepId> Transitions::steps_from(const State& state) const {
  return encoding_.contains(quiet_, state) ? steps_ : prompt_steps_;
}

Path Transitions::path(const Set& from, const std::optional<Set>& within, const State& target) {
  // Each round starts with the timeouts of the one before.
  Set seed = from;
  Set before;
  for (Set reached = closure(seed, within); !encoding_.contains(reached, target);) {
    if (reached == before) throw InternalError("a path is sought to a state that cannot be reached");
    before = reached;
    seed = after_timeouts(reached);
    reached = reached | closure(seed, within);
  }
  const std::vector<Point> points =
      prompt_.forward().path(seed, within, encoding_.levels.point_of(target).value());
  Path last{encoding_.levels.state_of(points.front())};
  State at = last.start;
  for (const Point& point : points | std::views::drop(1)) {
    State next = encoding_.levels.state_of(point);
    last.steps.push_back(encoding_.step_between(at, next, prompt_steps_));
    at = std::move(next);
  }
  if (before.empty()) return last;
  const State source = encoding_.state_in(predecessors(encoding_.only(last.start), before));
  Path first = path(from, within, source);
  first.steps.push_back(step_between(source, last.start));
  return joined(std::move(first), last);
}

Path joined(Path first, const Path& second) {
  first.steps.insert(first.steps.end(), second.steps.begin(), second.steps.end());
  return first;
}

}  // namespace unwedge::symbolic
