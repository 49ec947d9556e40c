#include "system/possibilities.h"

namespace unwedge {
namespace {

/// A variable that has gained values this often is taken to hold any.
constexpr int kMostChanges = 64;
/// For each part of the system. Past it everything is taken to be possible, so the time stays linear.
constexpr std::size_t kWorkForEachPart = 100;

}  // namespace

Holdings initial_holdings(const System& system) {
  Holdings holdings;
  for (const Variable& variable : system.variables) {
    ValueSet values;
    for (const Value value : variable.initial) values = values.with(ValueSet::only(value));
    holdings.add(values);
  }
  return holdings;
}

Holdings holdings_of(std::span<const State> states) {
  Holdings holdings(states.front().size());
  for (const State& state : states) {
    for (const VariableId id : state.ids()) holdings[id] = holdings[id].with(ValueSet::only(state[id]));
  }
  return holdings;
}

Holdings full_holdings(const System& system) {
  Holdings holdings;
  for (const Variable& variable : system.variables) holdings.add(ValueSet::all(variable.range));
  return holdings;
}

Possibilities::Possibilities(const System& system, Holdings start,
                             const std::function<bool(const Step&)>& takes_part)
    : system_(system),
      holdings_(std::move(start)),
      nodes_(system.expressions.size()),
      changes_(system.variables.size()),
      reads_(system.variables.size()),
      users_(system.expressions.size()),
      steps_using_(system.expressions.size()) {
  const auto evaluate_all = [&] {
    for (const ExprId id : nodes_.ids()) nodes_[id] = evaluate(system.expressions[id]);
  };
  evaluate_all();
  link(takes_part);
  settle();
  if (stale_steps_.empty()) return;
  holdings_ = full_holdings(system);
  evaluate_all();
}

bool Possibilities::might_be_enabled(const Step& step) const {
  return std::ranges::all_of(step.guard, [&](const Conjunct& part) { return nodes_[part.condition].has(1); });
}

void Possibilities::link(const std::function<bool(const Step&)>& takes_part) {
  for (const ExprId id : nodes_.ids()) {
    const Expr& expr = system_.expressions[id];
    if (expr.op == Op::Variable) reads_[expr.variable()] = id;
    for (const ExprId operand : expr.operands) users_[operand].push_back(id);
    size_ += 1 + expr.operands.size();
  }
  for (const StepId id : system_.steps.ids()) {
    const Step& step = system_.steps[id];
    if (!takes_part(step)) continue;
    const auto use = [&](ExprId expr) {
      steps_using_[expr].push_back(id);
      ++size_;
    };
    for (const Conjunct& part : step.guard) use(part.condition);
    for_each_effect(step, [&](const Effect& effect) { use(effect.expr); });
    stale_steps_.push_back(id);
  }
}

void Possibilities::settle() {
  while (!stale_steps_.empty() && work_ <= kWorkForEachPart * size_) {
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
}

void Possibilities::take(const Step& step) {
  work_ += step.guard.size();
  if (!might_be_enabled(step)) return;
  run(step.effects);
  for (const std::vector<Effect>& reaction : step.reactions) run(reaction);
  for (const Wakeup& wakeup : step.wakeups) add(wakeup.queued, ValueSet::only(1));
}

void Possibilities::run(const std::vector<Effect>& effects) {
  work_ += effects.size();
  for (const Effect& effect : effects) {
    const ValueSet& values = nodes_[effect.expr];
    if (effect.target) add(*effect.target, values);
    if (values.has(1)) run(effect.if_true);
    if (values.has(0)) run(effect.if_false);
  }
}

void Possibilities::add(VariableId variable, ValueSet values) {
  const ValueSet whole = ValueSet::all(system_.variables[variable].range);
  values = holdings_[variable].with(values.among(whole));
  if (values == holdings_[variable]) return;
  holdings_[variable] = ++changes_[variable] > kMostChanges ? whole : values;
  if (reads_[variable]) stale_nodes_.push(*reads_[variable]);
}

void Possibilities::refresh(ExprId id) {
  const Expr& expr = system_.expressions[id];
  work_ += expr.operands.size();
  const ValueSet values = nodes_[id].with(evaluate(expr));
  if (std::exchange(nodes_[id], values) == values) return;
  for (const ExprId user : users_[id]) stale_nodes_.push(user);
  stale_steps_.insert(stale_steps_.end(), steps_using_[id].begin(), steps_using_[id].end());
}

ValueSet Possibilities::evaluate(const Expr& expr) const {
  const auto operand = [&](std::size_t at) -> const ValueSet& { return nodes_[expr.operands[at]]; };
  const auto how_many_can_be = [&](Value truth) {
    return std::ranges::count_if(expr.operands, [&](ExprId each) { return nodes_[each].has(truth); });
  };
  const Value operands = std::ssize(expr.operands);
  switch (expr.op) {
    case Op::Constant:
      return ValueSet::only(expr.value);
    case Op::Variable:
      return holdings_[expr.variable()];
    case Op::Named:
      return operand(0);
    case Op::Not:
      return ValueSet::truths(operand(0).has(1), operand(0).has(0));
    case Op::And:
      return ValueSet::truths(how_many_can_be(0) > 0, how_many_can_be(1) == operands);
    case Op::Or:
      return ValueSet::truths(how_many_can_be(0) == operands, how_many_can_be(1) > 0);
    case Op::Count:
      return ValueSet::all({operands - how_many_can_be(0), how_many_can_be(1)});
    case Op::Equal:
      return ValueSet::truths(!operand(0).is_single() || operand(0) != operand(1),
                              !operand(0).among(operand(1)).empty());
    case Op::Less:
      return ValueSet::truths(operand(0).bounds.high >= operand(1).bounds.low,
                              operand(0).bounds.low < operand(1).bounds.high);
    case Op::LessEqual:
      return ValueSet::truths(operand(0).bounds.high > operand(1).bounds.low,
                              operand(0).bounds.low <= operand(1).bounds.high);
    case Op::IfElse:
      return (operand(0).has(1) ? operand(1) : ValueSet{}).with(operand(0).has(0) ? operand(2) : ValueSet{});
    case Op::Select: {
      ValueSet chosen;
      for (Value index = 0; index + 1 < operands; ++index) {
        if (operand(0).has(index)) chosen = chosen.with(operand(index + 1));
      }
      // What can only fail is for `check` to report.
      return chosen.empty() ? ValueSet::all(expr.range) : chosen;
    }
    default:
      return ValueSet::all(expr.range);
  }
}

}  // namespace unwedge
