#include "explain/writes.h"

namespace unwedge {

Writes::Writes(const System& system)
    : system_(system), expressions_(system.expressions), writers_(system.variables.size()) {
  for (const StepId step : system.steps.ids()) {
    for (const VariableId variable : writes_of(system.steps[step])) writers_[variable].push_back(step);
  }
}

const std::vector<Write>& Writes::to(VariableId variable) {
  const auto [entry, is_new] = by_variable_.try_emplace(variable);
  if (!is_new) return entry->second;
  for (const StepId step : writers_[variable]) {
    for (const Write& write : of(step)) {
      if (write.variable == variable) entry->second.push_back(write);
    }
  }
  return entry->second;
}

const std::vector<Write>& Writes::of(StepId step) {
  const auto [entry, is_new] = by_step_.try_emplace(step);
  std::vector<Write>& writes = entry->second;
  if (!is_new) return writes;
  const Step& declared = system_.steps[step];
  Values after_own_effects;
  collect(step, declared.effects, {}, after_own_effects, writes);
  Values next = after_own_effects;
  for (const auto& reaction : declared.reactions) {
    Values view = after_own_effects;
    const std::size_t first = writes.size();
    collect(step, reaction, {}, view, writes);
    for (std::size_t at = first; at < writes.size(); ++at)
      next[writes[at].variable] = view[writes[at].variable];
  }
  for (const Wakeup& wakeup : declared.wakeups) {
    const ExprId same = expressions_.binary(Op::Equal, wakeup.watched, substitute(wakeup.watched, next));
    const Conjunct changes{Conjunct::Origin::When, expressions_.negation(same), declared.span};
    writes.push_back({step, wakeup.queued, expressions_.constant(1), {changes}, declared.span});
  }
  return writes;
}

void Writes::collect(StepId step, const std::vector<Effect>& effects, const std::vector<Conjunct>& conditions,
                     Values& values, std::vector<Write>& writes) {
  const std::size_t first = writes.size();
  for (const Effect& effect : effects) {
    const ExprId value = substitute(effect.expr, values);
    if (effect.target) {
      const auto overwritten = [&](const Write& write) { return write.variable == *effect.target; };
      writes.erase(std::remove_if(writes.begin() + std::ptrdiff_t(first), writes.end(), overwritten),
                   writes.end());
      writes.push_back({step, *effect.target, value, conditions, effect.span});
      values[*effect.target] = value;
      continue;
    }
    const auto run = [&](const std::vector<Effect>& branch, ExprId condition) {
      Values after = values;
      std::vector<Conjunct> inner = conditions;
      inner.push_back({Conjunct::Origin::When, condition, effect.span});
      if (expressions_.constant_value(condition) != 0) collect(step, branch, inner, after, writes);
      return after;
    };
    Values if_true = run(effect.if_true, value);
    Values if_false = run(effect.if_false, expressions_.negation(value));
    const auto unchanged = [&](VariableId id) {
      return expressions_.variable(id, system_.variables[id].range);
    };
    for (const auto& [variable, written] : if_true) if_false.try_emplace(variable, unchanged(variable));
    for (const auto& [variable, otherwise] : if_false) {
      const ExprId taken = if_true.try_emplace(variable, unchanged(variable)).first->second;
      values[variable] = expressions_.if_else(value, taken, otherwise);
    }
  }
}

ExprId Writes::substitute(ExprId expr, const Values& values) {
  if (values.empty()) return expr;
  std::map<ExprId, ExprId> done;
  try {
    return substitute(expr, values, done);
  } catch (const RangeOverflow&) {
    // Only a value far outside its variable's range does this. A rougher account is better than none.
    return expr;
  }
}

ExprId Writes::substitute(ExprId id, const Values& values, std::map<ExprId, ExprId>& done) {
  if (const auto known = done.find(id); known != done.end()) return known->second;
  const Expr expr = expressions_[id];
  if (expr.op == Op::Variable) {
    const auto value = values.find(expr.variable());
    return value == values.end() ? id : value->second;
  }
  std::vector<ExprId> operands = expr.operands;
  for (ExprId& operand : operands) operand = substitute(operand, values, done);
  const auto rebuild = [&] {
    switch (expr.op) {
      case Op::Named:
        return operands[0];  // It no longer says what its name does.
      case Op::Not:
        return expressions_.negation(operands[0]);
      case Op::And:
        return expressions_.all(operands);
      case Op::Or:
        return expressions_.any(operands);
      case Op::Count:
        return expressions_.count(operands);
      case Op::IfElse:
        return expressions_.if_else(operands[0], operands[1], operands[2]);
      case Op::Select:
        return expressions_.select(operands[0], {operands.begin() + 1, operands.end()});
      default:
        return expressions_.binary(expr.op, operands[0], operands[1]);
    }
  };
  return done[id] = operands == expr.operands ? id : rebuild();
}

}  // namespace unwedge
