#include "system/lower/tracking.h"

#include <fmt/core.h>

#include "system/interpreter.h"

#include <algorithm>

namespace unwedge::lower {
namespace {

/// Remembers the variables of each expression, since a whole fleet may follow one.
class Reads {
 public:
  explicit Reads(Draft& draft) : draft_(draft) {}

  const std::vector<VariableId>& of(const Draft::Tracked& follower) {
    const auto [known, is_new] = known_.try_emplace(follower.source);
    if (is_new) known->second = draft_.pool().variables_in({follower.source});
    draft_.errors.charge(follower.span, known->second.size());
    return known->second;
  }

 private:
  Draft& draft_;
  std::map<ExprId, std::vector<VariableId>> known_;
};

Value first_value(Draft& draft, Reads& reads, const Draft::Tracked& cache, const State& start) {
  for (const VariableId id : reads.of(cache)) {
    const Variable& variable = draft.system.variables[id];
    if (variable.initial.size() <= 1) continue;
    draft.errors.fail(
        cache.span, "uncertain-cache",
        fmt::format("a cache cannot start equal to '{}', which starts as 'oneof'", variable.name),
        "give the variable one initial value, and let a first step choose the others");
  }
  try {
    return unwedge::evaluate(draft.system.expressions, cache.source, start);
  } catch (const EvaluationError& error) {
    draft.errors.fail(cache.span, "uncertain-cache",
                      fmt::format("this cache has no value at the start: {}", error.what()));
  }
}

}  // namespace

void start_caches(Draft& draft) {
  State start(draft.system.variables.size());
  for (const VariableId id : draft.system.variables.ids()) {
    const std::vector<Value>& initial = draft.system.variables[id].initial;
    if (!initial.empty()) start[id] = initial[0];
  }
  Reads reads(draft);
  std::map<ExprId, Value> values;
  for (const Draft::Tracked& cache : draft.caches) {
    draft.errors.attempt([&] {
      if (!values.contains(cache.source))
        values.emplace(cache.source, first_value(draft, reads, cache, start));
      start[cache.variable] = values.at(cache.source);
    });
    draft.system.variables[cache.variable].initial = {start[cache.variable]};
  }
}

void add_wakeups(Draft& draft) {
  if (draft.watches.empty()) return;
  Reads reads(draft);
  Table<VariableId, std::vector<const Draft::Tracked*>> watchers(draft.system.variables.size());
  for (const Draft::Tracked& watch : draft.watches) {
    for (const VariableId id : reads.of(watch)) {
      watchers[id].push_back(&watch);
      if (draft.system.variables[id].role != Variable::Role::Queued) continue;
      draft.errors.report(watch.span, "watched-queue", "a reconciler cannot watch whether one is idle",
                          "watch the variables that the other one writes");
    }
  }
  for (Step& step : draft.system.steps) {
    std::set<const Draft::Tracked*> woken;
    for (const VariableId id : writes_of(step)) {
      draft.errors.charge(step.span, watchers[id].size());
      woken.insert(watchers[id].begin(), watchers[id].end());
    }
    // The reply to a controller's own write leaves its copy fresh.
    std::erase_if(woken, [&](const Draft::Tracked* watch) {
      return step.role == StepRole::Written &&
             draft.system.variables[watch->variable].role == Variable::Role::Copy &&
             std::ranges::count(step.effects, watch->variable, &Effect::target) > 0;
    });
    for (const Draft::Tracked* watch : woken) step.wakeups.push_back({watch->source, watch->variable});
  }
}

}  // namespace unwedge::lower
