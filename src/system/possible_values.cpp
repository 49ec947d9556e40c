#include "system/possible_values.h"

namespace unwedge {
namespace {

/// A variable that has gained values this often is taken to hold any.
constexpr int kMostChanges = 64;
/// For each part of the system. Past it everything is taken to be possible, so the time stays linear.
constexpr std::size_t kWorkForEachPart = 100;

}  // namespace

VariableValues initial_values_of(const System& system) {
  VariableValues starts;
  for (const Variable& variable : system.variables) {
    ValueSet values;
    for (const Value value : variable.initial) values = values.with(ValueSet::only(value));
    starts.add(values);
  }
  return starts;
}

VariableValues values_in(std::span<const State> states) {
  VariableValues values(states.front().size());
  for (const State& state : states) {
    for (const VariableId id : state.ids()) values[id] = values[id].with(ValueSet::only(state[id]));
  }
  return values;
}

VariableValues all_values_of(const System& system) {
  VariableValues values;
  for (const Variable& variable : system.variables) values.add(ValueSet::all(variable.range));
  return values;
}

struct PossibleValues::Dependents {
  Dependents(const System& system, const std::function<bool(const Step&)>& takes_part, Detail detail)
      : reads(system.variables.size()),
        users(system.expressions.size()),
        steps_using(system.expressions.size()) {
    for (const ExprId id : users.ids()) {
      const Expr& expr = system.expressions[id];
      if (expr.op == Op::Variable) reads[expr.variable()] = id;
      for (const ExprId operand : expr.operands) users[operand].push_back(id);
      size += 1 + expr.operands.size();
    }
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!takes_part(step)) continue;
      const auto use = [&](ExprId expr) {
        steps_using[expr].push_back(id);
        ++size;
      };
      for (const Conjunct& part : step.guard) use(part.condition);
      for_each_effect(step, [&](const Effect& effect) { use(effect.expr); });
      if (detail == Detail::Fine) {
        for (const Wakeup& wakeup : step.wakeups) use(wakeup.watched);
      }
      steps.push_back(id);
    }
  }

  std::vector<StepId> steps;
  Table<VariableId, std::optional<ExprId>> reads;
  Table<ExprId, std::vector<ExprId>> users;
  Table<ExprId, std::vector<StepId>> steps_using;
  std::size_t size = 0;
};

PossibleValues::PossibleValues(const System& system, VariableValues start,
                               const std::function<bool(const Step&)>& takes_part, Detail detail)
    : system_(system),
      detail_(detail),
      dependents_(std::make_shared<const Dependents>(system, takes_part, detail)),
      variables_(std::move(start)) {
  settle();
}

PossibleValues::PossibleValues(const PossibleValues& other, VariableValues start)
    : system_(other.system_),
      detail_(other.detail_),
      dependents_(other.dependents_),
      variables_(std::move(start)) {
  settle();
}

bool PossibleValues::might_be_enabled(const Step& step) const {
  return std::ranges::all_of(step.guard, [&](const Conjunct& part) { return nodes_[part.condition].has(1); });
}

void PossibleValues::settle() {
  nodes_ = Table<ExprId, ValueSet>(dependents_->users.size());
  changes_ = Table<VariableId, int>(variables_.size());
  const auto evaluate_all = [&] {
    for (const ExprId id : nodes_.ids()) nodes_[id] = evaluate(system_.expressions[id]);
  };
  evaluate_all();
  stale_steps_ = dependents_->steps;
  while (!stale_steps_.empty() && work_ <= kWorkForEachPart * dependents_->size) {
    std::vector<StepId> steps = std::exchange(stale_steps_, {});
    std::ranges::sort(steps);
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
    for (const StepId step : steps) take(system_.steps[step]);
    while (!stale_nodes_.empty()) {
      const ExprId id = stale_nodes_.top();
      while (!stale_nodes_.empty() && stale_nodes_.top() == id) stale_nodes_.pop();
      refresh(id);
    }
  }
  if (stale_steps_.empty()) return;
  variables_ = all_values_of(system_);
  might_fail_ = true;
  evaluate_all();
}

void PossibleValues::take(const Step& step) {
  work_ += step.guard.size();
  if (!std::ranges::all_of(step.guard, [&](const Conjunct& part) { return read(part.condition).has(1); }))
    return;
  run(step.effects);
  for (const std::vector<Effect>& reaction : step.reactions) run(reaction);
  for (const Wakeup& wakeup : step.wakeups) {
    if (!read(wakeup.watched).is_single() || detail_ == Detail::Coarse) add(wakeup.queued, ValueSet::only(1));
  }
}

void PossibleValues::run(const std::vector<Effect>& effects) {
  work_ += effects.size();
  for (const Effect& effect : effects) {
    const ValueSet& values = read(effect.expr);
    if (effect.target) add(*effect.target, values);
    if (values.has(1)) run(effect.if_true);
    if (values.has(0)) run(effect.if_false);
  }
}

const ValueSet& PossibleValues::read(ExprId expr) {
  if (system_.expressions[expr].can_fail) might_fail_ = true;
  return nodes_[expr];
}

void PossibleValues::add(VariableId variable, ValueSet values) {
  const ValueSet whole = ValueSet::all(system_.variables[variable].range);
  if (!whole.bounds.contains(values.bounds)) might_fail_ = true;
  values = variables_[variable].with(values.among(whole));
  if (values == variables_[variable]) return;
  variables_[variable] = ++changes_[variable] > kMostChanges ? whole : values;
  if (const std::optional<ExprId> node = dependents_->reads[variable]) stale_nodes_.push(*node);
}

void PossibleValues::refresh(ExprId id) {
  const Expr& expr = system_.expressions[id];
  work_ += expr.operands.size();
  const ValueSet values = nodes_[id].with(evaluate(expr));
  if (std::exchange(nodes_[id], values) == values) return;
  for (const ExprId user : dependents_->users[id]) stale_nodes_.push(user);
  const std::vector<StepId>& steps = dependents_->steps_using[id];
  stale_steps_.insert(stale_steps_.end(), steps.begin(), steps.end());
}

ValueSet PossibleValues::evaluate(const Expr& expr) const {
  const bool is_sum = expr.op == Op::Add || expr.op == Op::Subtract;
  const bool is_product = expr.op == Op::Multiply || expr.op == Op::Divide || expr.op == Op::Remainder;
  // A product would cost each pair of its operands' values, each time that either set grows.
  if (is_product || (is_sum && detail_ == Detail::Coarse)) return ValueSet::all(expr.range);
  const ValueSet values = possible_values(expr, variables_, nodes_);
  // What can only fail is for `check` to report.
  return values.empty() ? ValueSet::all(expr.range) : values;
}

}  // namespace unwedge
