#include "engines/explicit/reduce/slicing.h"

#include <algorithm>

#include "engines/explicit/reduce/forgetting.h"

namespace unwedge {
namespace {

class Relevance {
 public:
  explicit Relevance(const System& system)
      : system_(system),
        variables_(system.variables.size()),
        expressions_(system.expressions.size()),
        steps_(system.steps.size()),
        writers_(system.variables.size()) {
    const bool keep_every_step = system.weak_fairness || has_timeouts(system);
    for (const Property& property : system.properties) need(property.condition);
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!step.is_explored()) continue;
      for (const VariableId variable : writes_of(step)) writers_[variable].push_back(id);
      const auto can_fail = [&](const Conjunct& conjunct) {
        return system.expressions[conjunct.condition].can_fail;
      };
      // A pass says whether the scenario's steps and faults fired, so those must be explored.
      if (keep_every_step || step.from_scenario || !step.is_own() ||
          std::ranges::any_of(step.guard, can_fail))
        keep(id);
      review(id);
    }
    while (!unreviewed_.empty()) {
      const VariableId variable = unreviewed_.back();
      unreviewed_.pop_back();
      for (const StepId writer : writers_[variable]) review(writer);
    }
  }

  bool matters(VariableId variable) const { return variables_[variable]; }
  bool matters(StepId step) const { return steps_[step]; }
  bool matters(const Wakeup& wakeup) const {
    return matters(wakeup.queued) || system_.expressions[wakeup.watched].can_fail;
  }

  bool matters(const Effect& effect) const {
    const Expr& expr = system_.expressions[effect.expr];
    if (expr.can_fail) return true;
    if (effect.target)
      return matters(*effect.target) || !system_.variables[*effect.target].range.contains(expr.range);
    const auto inner_matters = [this](const Effect& inner) { return matters(inner); };
    return std::ranges::any_of(effect.if_true, inner_matters) ||
           std::ranges::any_of(effect.if_false, inner_matters);
  }

 private:
  void need(VariableId variable) {
    if (variables_[variable]) return;
    variables_[variable] = true;
    unreviewed_.push_back(variable);
  }

  void need(ExprId id) {
    if (expressions_[id]) return;
    expressions_[id] = true;
    const Expr& expr = system_.expressions[id];
    if (expr.op == Op::Variable) need(expr.variable());
    for (const ExprId operand : expr.operands) need(operand);
  }

  void keep(StepId id) {
    if (steps_[id]) return;
    steps_[id] = true;
    for (const Conjunct& conjunct : system_.steps[id].guard) need(conjunct.condition);
  }

  void review(StepId id) {
    for_each_effect(system_.steps[id], [&](const Effect& effect) {
      if (!matters(effect)) return;
      keep(id);
      need(effect.expr);
      if (effect.target) need(*effect.target);
    });
    for (const Wakeup& wakeup : system_.steps[id].wakeups) {
      if (!matters(wakeup)) continue;
      keep(id);
      need(wakeup.watched);
      need(wakeup.queued);
    }
  }

  const System& system_;
  Table<VariableId, bool> variables_;
  Table<ExprId, bool> expressions_;
  Table<StepId, bool> steps_;
  Table<VariableId, std::vector<StepId>> writers_;
  std::vector<VariableId> unreviewed_;
};

void drop_effects(const Relevance& relevance, std::vector<Effect>& effects) {
  std::erase_if(effects, [&](const Effect& effect) { return !relevance.matters(effect); });
  for (Effect& effect : effects) {
    drop_effects(relevance, effect.if_true);
    drop_effects(relevance, effect.if_false);
  }
}

}  // namespace

Slice slice(System& system) {
  const Relevance relevance(system);
  Slice slice;
  Table<VariableId, bool> written(system.variables.size());
  for (const StepId id : system.steps.ids()) {
    Step& step = system.steps[id];
    if (!step.is_explored()) continue;
    for (const VariableId variable : writes_of(step)) written[variable] = true;
    if (!relevance.matters(id)) {
      step.kind = Step::Kind::DormantFault;
      slice.dropped_steps.push_back(id);
      continue;
    }
    drop_effects(relevance, step.effects);
    for (auto& reaction : step.reactions) drop_effects(relevance, reaction);
    std::erase_if(step.wakeups, [&](const Wakeup& wakeup) { return !relevance.matters(wakeup); });
  }
  slice.forgotten = forget_dead_variables(system);
  for (const VariableId id : system.variables.ids()) {
    Variable& variable = system.variables[id];
    if (relevance.matters(id) || (!written[id] && variable.initial.size() == 1)) continue;
    variable.initial.resize(1);
    variable.range = {variable.initial[0], variable.initial[0]};
    slice.dropped_variables.push_back(id);
  }
  return slice;
}

}  // namespace unwedge
