#include "engines/timed/terminal_component.h"

#include <algorithm>
#include <map>

#include "base/strong_components.h"

namespace unwedge::timed {
namespace {

/// The first node in a component that cannot be left. Of several, it takes the one that the search had all
/// of first.
NodeId first_in_terminal_component(const Reachability& reach) {
  const auto& firsts = reach.firsts();
  std::map<StateId, std::size_t> numbers;
  for (const NodeId id : firsts) numbers.emplace(reach.tree()[id].place, numbers.size());
  std::vector<NumberedEdge> edges;
  for (std::size_t from = 0; from < firsts.size(); ++from) {
    for (const Transition& transition : reach.places()[reach.tree()[firsts[from]].place].transitions) {
      if (reach.has_made(transition)) edges.emplace_back(from, numbers.at(transition.to));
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

TerminalComponent settle(Places& places, Run& run) {
  // Once in the component, the clocks may allow only a part of it, so this looks again.
  while (true) {
    Reachability reach(places, {.with_faults = false});
    reach.start_at(run.end);
    reach.search();
    const NodeId nearest = first_in_terminal_component(reach);
    if (reach.tree()[nearest].place == run.end.place) {
      TerminalComponent terminal;
      for (const NodeId id : reach.firsts()) {
        terminal.places.push_back(reach.tree()[id].place);
        for (const Transition& transition : places[terminal.places.back()].transitions) {
          if (reach.has_made(transition)) terminal.transitions.push_back(&transition);
        }
      }
      return terminal;
    }
    const Run further = reach.run_to(nearest, reach.tree()[nearest].zone);
    run.waits.back() += further.waits.front();
    run.waits.insert(run.waits.end(), further.waits.begin() + 1, further.waits.end());
    run.transitions.insert(run.transitions.end(), further.transitions.begin(), further.transitions.end());
    run.end = further.end;
  }
}

}  // namespace unwedge::timed
