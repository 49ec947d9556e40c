#include "engines/symbolic/encoding.h"

#include <algorithm>

#include "base/diagnostic.h"
#include "system/tolerant.h"

namespace unwedge::symbolic {

Encoding::Encoding(const System& encoded, Domains domains, std::vector<VariableId> variable_order,
                   Work& counted, Levels::Sharing sharing)
    : system(encoded),
      work(counted),
      order(std::move(variable_order)),
      levels(std::move(domains), order, sharing),
      translator(system, levels, work),
      functions(translator.functions()),
      relations(functions, work),
      sets(levels.sizes(), relations, work),
      updates(system.steps.size()) {
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    if (!step.is_explored()) continue;
    const Update& update = updates[id] = translator.update(step);
    if (update.enabled == Functions::kFalse && update.fails == Functions::kFalse && update.escapes.empty())
      continue;
    (step.kind == Step::Kind::Timeout ? timeouts : step.is_own() ? prompt_steps : faults).push_back(id);
  }
}

Set Encoding::starts(std::span<const State> states) {
  Set all;
  for (const State& state : states) all = all | only(state);
  if (!states.empty()) return all;
  std::vector<std::vector<std::uint32_t>> choices(levels.sizes().size());
  for (Level level = 1; level < choices.size(); ++level) {
    for (std::uint32_t value = 0; value < levels.sizes()[level]; ++value) {
      const auto is_initial = [&](VariableId id) {
        return std::ranges::count(system.variables[id].initial, levels.value_in(id, value)) > 0;
      };
      if (std::ranges::all_of(levels.variables_at(level), is_initial)) choices[level].push_back(value);
    }
  }
  return sets.product(choices);
}

bool Encoding::contains(const Set& set, const State& state) const {
  const std::optional<Point> point = levels.point_of(state);
  return point && sets.contains(set.node(), *point);
}

Set Encoding::where_none(Set set, std::vector<Function> conditions) {
  // A filter rebuilds all that is above it, so the top goes first, and each level is filtered once.
  std::ranges::stable_sort(conditions, std::greater(), [&](Function each) { return functions.level(each); });
  Function any = Functions::kFalse;
  for (std::size_t at = 0; at < conditions.size() && !set.empty(); ++at) {
    any = functions.either(conditions[at], any);
    if (at + 1 == conditions.size() || functions.level(conditions[at + 1]) != functions.level(conditions[at]))
      set = where(set, functions.negation(std::exchange(any, Functions::kFalse)));
  }
  return set;
}

std::vector<bool> Encoding::hold_somewhere(const Set& set, std::span<const Function> conditions) {
  if (std::ranges::count(conditions, Functions::kFalse) == std::ssize(conditions))
    return std::vector<bool>(conditions.size());
  std::vector<Relation> filters;
  for (const Function condition : conditions) filters.push_back(relations.of(condition));
  return sets.applies(set, filters);
}

std::vector<StepId> Encoding::own_steps() const {
  std::vector<StepId> steps = prompt_steps;
  steps.insert(steps.end(), timeouts.begin(), timeouts.end());
  return steps;
}

Relation Encoding::forgetting_faults() {
  Assignments resets;
  for (const VariableId id : order) {
    if (system.variables[id].role == Variable::Role::Budget)
      resets[id] = functions.constant(levels.domains()[id].values.front());
  }
  return relations.of(Functions::kTrue, translator.level_values(resets));
}

Relation Encoding::relation_of(StepId step, Function condition) {
  if (condition == Functions::kFalse) return Relations::kNever;
  return relations.of(condition, translator.level_values(updates[step].assigned));
}

StepId Encoding::step_between(const State& from, const State& to, std::span<const StepId> steps) const {
  const auto differs = std::ranges::mismatch(from, to).in1;
  const VariableId changed(static_cast<std::size_t>(differs - from.begin()));
  work.spend(1 + (steps.size() + from.size()) / 32);
  for (const StepId step : steps) {
    if (differs != from.end() && !updates[step].assigned.contains(changed)) continue;
    if (try_step(system, step, from) == to) return step;
  }
  throw InternalError("the interpreter has no step for an edge of the diagrams");
}

}  // namespace unwedge::symbolic
