#include "engines/timed/settle.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace unwedge::timed {
namespace {

/// Adds what the moves that were made lead to from `start`, or lead from to it.
void spread(const Reach& reach, StateId start, Direction direction, std::set<StateId>& marked) {
  std::vector<StateId> open{start};
  marked.insert(start);
  const auto visit = [&](const Move& move, StateId next) {
    if (reach.has_made(move) && marked.insert(next).second) open.push_back(next);
  };
  while (!open.empty()) {
    const Place& place = reach.places()[open.back()];
    open.pop_back();
    if (direction == Direction::Forwards) {
      for (const Move& move : place.moves) visit(move, move.to);
    } else {
      for (const Move* move : place.arrivals) visit(*move, move->from);
    }
  }
}

/// A component that cannot be left. The last place that has no way to an earlier pick lies in one.
std::set<StateId> closed_component(const Reach& reach) {
  std::set<StateId> upstream;
  StateId last;
  for (const NodeId id : reach.firsts() | std::views::reverse) {
    if (upstream.contains(reach.tree()[id].place)) continue;
    last = reach.tree()[id].place;
    spread(reach, last, Direction::Backwards, upstream);
  }
  std::set<StateId> component;
  spread(reach, last, Direction::Forwards, component);
  return component;
}

}  // namespace

Rut settle(Places& places, Run& run) {
  // Once in the component, the clocks may allow only a part of it, so this looks again.
  while (true) {
    Reach reach(places, {.with_faults = false});
    reach.start_at(run.end);
    reach.search();
    const std::set<StateId> component = closed_component(reach);
    if (component.contains(run.end.place)) {
      Rut rut;
      for (const NodeId id : reach.firsts()) {
        rut.places.push_back(reach.tree()[id].place);
        for (const Move& move : places[rut.places.back()].moves) {
          if (reach.has_made(move)) rut.moves.push_back(&move);
        }
      }
      return rut;
    }
    const NodeId nearest = *std::ranges::find_if(
        reach.firsts(), [&](NodeId id) { return component.contains(reach.tree()[id].place); });
    const Run further = reach.run_to(nearest, reach.tree()[nearest].zone);
    run.waits.back() += further.waits.front();
    run.waits.insert(run.waits.end(), further.waits.begin() + 1, further.waits.end());
    run.moves.insert(run.moves.end(), further.moves.begin(), further.moves.end());
    run.end = further.end;
  }
}

}  // namespace unwedge::timed
