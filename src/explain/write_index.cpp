#include "explain/write_index.h"

namespace unwedge {

ExprId Substitution::operator()(ExprId expr) {
  if (values_.empty()) return expr;
  try {
    return rewrite(expr);
  } catch (const RangeOverflow&) {
    // Only a value far outside its variable's range does this. A rougher explanation is better than none.
    return expr;
  }
}

ExprId Substitution::rewrite(ExprId id) {
  if (expressions_[id].op == Op::Variable) {
    const auto value = values_.find(expressions_[id].variable());
    return value == values_.end() ? id : value->second;
  }
  if (expressions_[id].op == Op::Constant) return id;
  if (const auto known = done_.find(id); known != done_.end()) return known->second;
  const Expr expr = expressions_[id];
  std::vector<ExprId> operands = expr.operands;
  for (ExprId& operand : operands) operand = rewrite(operand);
  if (operands == expr.operands) return done_[id] = id;
  // A `def` no longer says what its name does.
  return done_[id] = expr.op == Op::Named ? operands[0] : expressions_.apply(expr.op, operands);
}

WriteIndex::WriteIndex(const System& system)
    : system_(system), expressions_(system.expressions), writers_(system.variables.size()) {
  for (const StepId step : system.steps.ids()) {
    for_each_effect(system.steps[step], [&](const Effect& effect) {
      if (!effect.target) return;
      std::vector<StepId>& writers = writers_[*effect.target];
      if (writers.empty() || writers.back() != step) writers.push_back(step);
    });
  }
}

const SymbolicValues& WriteIndex::outcome(StepId step) {
  const auto [entry, is_new] = outcomes_.try_emplace(step);
  SymbolicValues& next = entry->second;
  if (!is_new) return next;
  run(system_.steps[step].effects, next);
  const SymbolicValues after_own_effects = next;
  for (const auto& reaction : system_.steps[step].reactions) {
    SymbolicValues view = after_own_effects;
    run(reaction, view);
    for (const auto& [variable, value] : view) {
      const auto before = after_own_effects.find(variable);
      if (before == after_own_effects.end() || before->second != value) next[variable] = value;
    }
  }
  return next;
}

void WriteIndex::run(const std::vector<Effect>& effects, SymbolicValues& values) {
  for (const Effect& effect : effects) {
    const ExprId value = Substitution(expressions_, values)(effect.expr);
    if (effect.target) {
      values[*effect.target] = value;
      continue;
    }
    SymbolicValues if_true = values;
    SymbolicValues if_false = values;
    run(effect.if_true, if_true);
    run(effect.if_false, if_false);
    for (const auto& [variable, written] : if_true) if_false.try_emplace(variable, read(variable));
    for (const auto& [variable, otherwise] : if_false) {
      const ExprId taken = if_true.try_emplace(variable, read(variable)).first->second;
      values[variable] = taken == otherwise ? taken : expressions_.if_else(value, taken, otherwise);
    }
  }
}

}  // namespace unwedge
