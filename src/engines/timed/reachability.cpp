#include "engines/timed/reachability.h"

#include <algorithm>

namespace unwedge::timed {

void Reachability::start_at(const TimedState& timed_state) {
  if (std::ranges::max(timed_state.clocks) > 0) start_clocks_ = timed_state.clocks;
  enter({timed_state.place, Zone(timed_state.clocks)}, 1);
}

void Reachability::search() {
  while (!alarm_) {
    const std::optional<NodeId> id = tree_.take();
    if (!id) return;
    expand(*id);
    if (options_.on_progress) options_.on_progress({tree_.size(), tree_.waiting(), tree_[*id].depth});
  }
}

void Reachability::expand(NodeId id) {
  const Node& node = tree_[id];
  const Place& place = places_[node.place];
  for (std::size_t index = 0; index < place.transitions.size() && !alarm_; ++index) {
    const Transition& transition = place.transitions[index];
    if (!transition.is_own && !options_.with_faults) continue;
    Zone ready = node.zone;
    if (!place.keep_ready(transition, ready)) continue;
    if (!places_.follow(node.place, index)) {
      alarm_ = Alarm{{.verdict = Verdict::Invalid, .failing_step = transition.step}, id, std::move(ready)};
      return;
    }
    made_.insert({transition.from, transition.step});
    enter({transition.to, ready.carried(transition.sources), id, &transition}, 1);
  }
}

void Reachability::enter(Node node, Clock first_unsplit) {
  const Place& place = places_[node.place];
  for (Clock clock = first_unsplit; clock < place.clocks.size(); ++clock) {
    if (place.clocks[clock].is_forced) continue;
    const Ticks saturation = place.clocks[clock].saturation();
    if (Zone past = node.zone; past.keep_between(clock, saturation, kForever)) {
      past.forget(clock);
      past.keep_between(clock, saturation, kForever);
      enter({node.place, std::move(past), node.parent, node.transition}, clock + 1);
    }
    if (!node.zone.keep_between(clock, 0, saturation - 1)) return;
  }
  node.zone.elapse();
  for (Clock clock = 1; clock < place.clocks.size() && options_.is_coarse; ++clock) {
    if (place.clocks[clock].is_forced && place.clocks[clock].earliest == 0) node.zone.raise(clock);
  }
  place.keep_timely(node.zone);
  if (!tree_.covers(node.place, node.zone)) store(std::move(node));
}

void Reachability::store(Node node) {
  const Place& place = places_[node.place];
  const bool is_first = !tree_.has(node.place);
  const NodeId id = tree_.add(std::move(node), false);
  if (!is_first) {
    if (!options_.accelerates) return;
    if (std::optional<Node> all = tree_.further_rounds(id)) tree_.add(std::move(*all), true);
    return;
  }
  firsts_.push_back(id);
  if (alarm_) return;
  if (place.failure) alarm_ = Alarm{*place.failure, id, tree_[id].zone};
  if (place.failure || !options_.stops_at_violation) return;
  for (const PropertyId property : place.meets.ids()) {
    if (place.meets[property] || places_.system().properties[property].kind != Property::Kind::Invariant)
      continue;
    alarm_ = Alarm{{Verdict::Violation, property}, id, tree_[id].zone};
    return;
  }
}

}  // namespace unwedge::timed
