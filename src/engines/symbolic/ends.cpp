#include "engines/symbolic/ends.h"

#include <algorithm>

namespace unwedge::symbolic {
namespace {

/// The variables that the transitions change somewhere in the set.
std::vector<VariableId> changing_variables(Encoding& encoding, std::span<const StepId> steps,
                                           const Set& set) {
  std::vector<VariableId> written;
  std::vector<Function> changes;
  for (const StepId step : steps) {
    const Update& update = encoding.updates[step];
    for (const auto& [variable, value] : update.assigned) {
      written.push_back(variable);
      changes.push_back(encoding.translator.changes_state({update.enabled, {}, {{variable, value}}}));
    }
  }
  const std::vector<bool> happens = encoding.hold_somewhere(set, changes);
  std::set<VariableId> changing;
  for (std::size_t at = 0; at < written.size(); ++at) {
    if (happens[at]) changing.insert(written[at]);
  }
  return {changing.begin(), changing.end()};
}

}  // namespace

Set calm_states(Encoding& encoding, Cycles& cycles, Transitions& prompt, const Set& closed) {
  Functions& functions = encoding.functions;
  std::vector<Function> irreversible;
  irreversible.reserve(encoding.prompt_steps.size());
  for (const StepId step : encoding.prompt_steps)
    irreversible.push_back(
        functions.if_else(cycles.may_repeat(step), Functions::kFalse, encoding.updates[step].enabled));
  const Set calm = encoding.where_none(closed, std::move(irreversible));
  // Only those that can leave it at once need be sought in the larger set.
  return calm - prompt.backward(prompt.predecessors(prompt.successors(calm) - calm, calm), calm);
}

Set ends_within(Encoding& encoding, Transitions& transitions, const Set& closed) {
  std::vector<Function> moves;
  for (const StepId step : transitions.steps())
    moves.push_back(encoding.translator.changes_state(encoding.updates[step]));
  const Set dead = encoding.where_none(closed, std::move(moves));
  const Set busy = closed - transitions.backward(dead, closed);
  if (busy.empty()) return dead;

  Set candidates = busy;
  for (const VariableId variable : changing_variables(encoding, transitions.steps(), busy)) {
    for (const Value value : encoding.levels.domains()[variable].values | std::views::drop(1)) {
      const Set with = encoding.where(
          candidates, encoding.functions.has_value(encoding.translator.variable(variable), value));
      if (with.empty() || with == candidates) continue;
      const Set reaching = transitions.backward(with, busy);
      candidates = (with - transitions.backward(busy - reaching, busy)) | (candidates - reaching);
    }
  }
  return dead | transitions.forward(candidates, busy);
}

}  // namespace unwedge::symbolic
