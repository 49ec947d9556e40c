#include "timed/tick_reference.h"

#include <algorithm>

namespace unwedge::testing {
namespace {

constexpr std::size_t kMostMoments = 2500;

Delay delay_in_ticks(const System& system, const Step& step) {
  return step.kind == Step::Kind::Fault && !step.delay ? Delay{{}, Delay::kNoLimit} : system.delay_of(step);
}

}  // namespace

TickReference::TickReference(const System& system) : system_(system) {
  for_each_initial_state(system, [&](const State& state) {
    number(arrive(state, {}));
    return true;
  });
  for (std::size_t index = 0; index < vertices_.size(); ++index) expand(index);
  judge_ends();
  for (const Property& property : system.properties) {
    const auto is_met = [&](const State& state) { return holds(system, property.condition, state); };
    if (property.kind == Property::Kind::Invariant && !std::ranges::all_of(states, is_met))
      verdict = std::min(verdict, Verdict::Violation);
    if (property.kind == Property::Kind::Reachable && std::ranges::none_of(states, is_met))
      verdict = std::min(verdict, Verdict::Unreachable);
  }
}

std::size_t TickReference::number(Moment moment) {
  const auto [entry, is_new] = numbers_.emplace(std::move(moment), vertices_.size());
  if (!is_new) return entry->second;
  if (vertices_.size() == kMostMoments) throw TooLarge();
  vertices_.push_back({&entry->first});
  states.insert(entry->first.state);
  return entry->second;
}

TickReference::Moment TickReference::arrive(State state, const std::map<StepId, std::int64_t>& clocks) const {
  Moment moment{std::move(state)};
  for (const StepId id : system_.steps.ids()) {
    const Step& step = system_.steps[id];
    if (step.is_explored() && guard_holds(system_, step, moment.state))
      moment.clocks[id] = clocks.contains(id) ? clocks.at(id) : 0;
  }
  return moment;
}

void TickReference::expand(std::size_t index) {
  const Moment& moment = *vertices_[index].moment;
  const auto link = [&](std::size_t to) {
    vertices_[index].next.push_back(to);
    vertices_[to].previous.push_back(index);
  };
  Moment later = moment;
  bool can_wait = true;
  for (const auto& [id, clock] : moment.clocks) {
    const Step& step = system_.steps[id];
    const Delay delay = delay_in_ticks(system_, step);
    if (step.is_own() && clock == delay.latest.count()) can_wait = false;
    const bool still_matters =
        delay.latest == Delay::kNoLimit ? clock < delay.earliest.count() : clock <= delay.latest.count();
    if (still_matters) ++later.clocks[id];
    if (clock < delay.earliest.count() || clock > delay.latest.count()) continue;
    auto others = moment.clocks;
    others.erase(id);
    const std::size_t to = number(arrive(successor(system_, step, moment.state), others));
    if (step.is_own()) link(to);
  }
  vertices_[index].can_wait = can_wait;
  if (can_wait) link(number(std::move(later)));
}

std::vector<std::size_t> TickReference::spread(std::size_t from, std::vector<std::size_t> Vertex::* edges,
                                               std::vector<bool>& marked) const {
  std::vector<std::size_t> found{from};
  marked[from] = true;
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const std::size_t to : vertices_[found[at]].*edges) {
      if (!marked[to]) found.push_back(to);
      marked[to] = true;
    }
  }
  return found;
}

/// A moment is in an end if all that it leads to leads back. Whatever else leads to it is then in none.
void TickReference::judge_ends() {
  std::vector<bool> is_judged(vertices_.size());
  for (std::size_t index = vertices_.size(); index-- > 0;) {
    if (is_judged[index]) continue;
    std::vector<bool> is_after(vertices_.size());
    std::vector<bool> is_before(vertices_.size());
    const std::vector<std::size_t> after = spread(index, &Vertex::next, is_after);
    for (const std::size_t before : spread(index, &Vertex::previous, is_before)) is_judged[before] = true;
    if (std::ranges::all_of(after, [&](std::size_t other) { return is_before[other]; })) judge_end(after);
  }
}

void TickReference::judge_end(const std::vector<std::size_t>& end) {
  std::set<State> members;
  for (const std::size_t index : end) members.insert(vertices_[index].moment->state);
  const bool time_passes =
      std::ranges::any_of(end, [&](std::size_t index) { return vertices_[index].can_wait; });
  Verdict found = time_passes ? Verdict::Ok : Verdict::Invalid;
  for (const Property& property : system_.properties) {
    if (property.kind != Property::Kind::Goal && property.kind != Property::Kind::Recurring) continue;
    const auto met = std::ranges::count_if(
        members, [&](const State& state) { return holds(system_, property.condition, state); });
    if (met == 0) found = std::min(found, Verdict::Deadlock);
    if (property.kind == Property::Kind::Goal && met < std::ssize(members))
      found = std::min(found, Verdict::Livelock);
  }
  if (found < verdict) bad_ends.clear();
  verdict = std::min(verdict, found);
  if (found == verdict && found != Verdict::Ok) bad_ends.push_back(std::move(members));
}

}  // namespace unwedge::testing
