#include "engines/symbolic/shortest_path.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "engines/tuning.h"
#include "system/tolerant.h"

namespace unwedge::symbolic {
namespace {

/// The first state of the set in the order of for_each_initial_state.
State first_start(Encoding& encoding, Set starts) {
  for (const VariableId id : encoding.system.variables.ids()) {
    const std::vector<Value>& initial = encoding.system.variables[id].initial;
    for (std::size_t at = 0; initial.size() > 1 && at < initial.size(); ++at) {
      const Set with =
          encoding.where(starts, encoding.functions.has_value(encoding.translator.variable(id), initial[at]));
      if (with.empty()) continue;
      starts = with;
      break;
    }
  }
  return encoding.state_in(starts);
}

Path shortest_path(Encoding& encoding, Transitions& transitions, const Set& from, const Set& within,
                   const Set& target) {
  std::vector<Set> layers{from};
  for (Set seen = from; (layers.back() & target).empty(); seen = seen | layers.back()) {
    layers.push_back((transitions.successors(layers.back()) & within) - seen);
    if (layers.back().empty()) throw InternalError("a path is sought to states that cannot be reached");
  }
  layers.back() = layers.back() & target;
  for (std::size_t at = layers.size() - 1; at > 0; --at)
    layers[at - 1] = transitions.predecessors(layers[at], layers[at - 1]);

  Path path{first_start(encoding, layers.front())};
  State state = path.start;
  for (const Set& layer : layers | std::views::drop(1)) {
    const std::span<const StepId> steps = transitions.steps_from(state);
    encoding.work.spend(steps.size());
    std::optional<State> next;
    const auto step = std::ranges::find_if(steps, [&](StepId id) {
      next = try_step(encoding.system, id, state);
      return next && encoding.contains(layer, *next);
    });
    if (step == steps.end()) throw InternalError("the interpreter has no step to the next layer");
    path.steps.push_back(*step);
    state = std::move(*next);
  }
  return path;
}

}  // namespace

std::optional<Path> try_shortest_path(Encoding& encoding, Transitions& transitions, const Set& from,
                                      const Set& within, const Set& target) {
  std::optional<Path> path;
  encoding.work.attempt(tuning::kWorkForShortestPath,
                        [&] { path = shortest_path(encoding, transitions, from, within, target); });
  return path;
}

Path short_path(Encoding& encoding, Transitions& transitions, const Set& from, const Set& within,
                const Set& target) {
  if (auto path = try_shortest_path(encoding, transitions, from, within, target)) return std::move(*path);
  return transitions.path(from, within, encoding.state_in(transitions.forward(from, within) & target));
}

}  // namespace unwedge::symbolic
