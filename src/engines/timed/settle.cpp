#include "engines/timed/settle.h"

#include <algorithm>
#include <map>

#include "base/strong_components.h"

namespace unwedge::timed {
namespace {

/// The first node in a component that cannot be left. Of several, it takes the one that the search had all
/// of first.
NodeId first_in_terminal_component(const Reach& reach) {
  const auto& firsts = reach.firsts();
  std::map<StateId, std::size_t> numbers;
  for (const NodeId id : firsts) numbers.emplace(reach.tree()[id].place, numbers.size());
  std::vector<NumberedEdge> edges;
  for (std::size_t from = 0; from < firsts.size(); ++from) {
    for (const Move& move : reach.places()[reach.tree()[firsts[from]].place].moves) {
      if (reach.has_made(move)) edges.emplace_back(from, numbers.at(move.to));
    }
  }
  const std::vector<std::size_t> component = strong_components(firsts.size(), edges);
  // By component. One that can be left counts as never complete.
  std::vector<std::size_t> last_member(firsts.size(), SIZE_MAX);
  for (std::size_t at = 0; at < firsts.size(); ++at) last_member[component[at]] = at;
  for (const auto& [from, to] : edges) {
    if (component[from] != component[to]) last_member[component[from]] = SIZE_MAX;
  }
  return firsts[std::ranges::find(component, component[std::ranges::min(last_member)]) - component.begin()];
}

}  // namespace

Rut settle(Places& places, Run& run) {
  // Once in the component, the clocks may allow only a part of it, so this looks again.
  while (true) {
    Reach reach(places, {.with_faults = false});
    reach.start_at(run.end);
    reach.search();
    const NodeId nearest = first_in_terminal_component(reach);
    if (reach.tree()[nearest].place == run.end.place) {
      Rut rut;
      for (const NodeId id : reach.firsts()) {
        rut.places.push_back(reach.tree()[id].place);
        for (const Move& move : places[rut.places.back()].moves) {
          if (reach.has_made(move)) rut.moves.push_back(&move);
        }
      }
      return rut;
    }
    const Run further = reach.run_to(nearest, reach.tree()[nearest].zone);
    run.waits.back() += further.waits.front();
    run.waits.insert(run.waits.end(), further.waits.begin() + 1, further.waits.end());
    run.moves.insert(run.moves.end(), further.moves.begin(), further.moves.end());
    run.end = further.end;
  }
}

}  // namespace unwedge::timed
