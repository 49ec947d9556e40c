#include "system/substitution.h"

namespace unwedge {
namespace {

/// A condition over a whole fleet is not worth taking apart.
constexpr std::size_t kMostConjuncts = 64;

/// Adds the conditions that must all have the wanted truth, looking into `def`s.
void add_conjuncts(Expressions& expressions, ExprId id, bool wanted, std::vector<ExprId>& parts) {
  const Expr expr = expressions[id];
  const bool divides = expr.op == Op::Not || expr.op == Op::Named || expr.op == (wanted ? Op::And : Op::Or);
  if (!divides || parts.size() >= kMostConjuncts)
    return parts.push_back(wanted ? id : expressions.negation(id));
  for (const ExprId operand : expr.operands)
    add_conjuncts(expressions, operand, wanted != (expr.op == Op::Not), parts);
}

}  // namespace

ExprId Substitution::operator()(ExprId expr) {
  if (values_.empty()) return expr;
  try {
    return rewrite(expr);
  } catch (const RangeOverflow&) {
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

void SymbolicRun::run(const Effect& effect, SymbolicValues& values) const {
  const ExprId value = Substitution(expressions_, values)(effect.expr);
  if (effect.target) {
    values[*effect.target] = value;
    return;
  }
  const auto read = [&](VariableId id) { return expressions_.variable(id, variables_[id].range); };
  SymbolicValues if_true = values;
  SymbolicValues if_false = values;
  for (const Effect& inner : effect.if_true) run(inner, if_true);
  for (const Effect& inner : effect.if_false) run(inner, if_false);
  for (const auto& [variable, written] : if_true) if_false.try_emplace(variable, read(variable));
  for (const auto& [variable, otherwise] : if_false) {
    const ExprId taken = if_true.try_emplace(variable, read(variable)).first->second;
    values[variable] = taken == otherwise ? taken : expressions_.if_else(value, taken, otherwise);
  }
}

SymbolicValues SymbolicRun::outcome(const Step& step) const {
  SymbolicValues after_own_effects;
  for (const Effect& effect : step.effects) run(effect, after_own_effects);
  SymbolicValues next = after_own_effects;
  for (const auto& reaction : step.reactions) {
    SymbolicValues view = after_own_effects;
    for (const Effect& effect : reaction) run(effect, view);
    for (const auto& [variable, value] : view) {
      const auto before = after_own_effects.find(variable);
      if (before == after_own_effects.end() || before->second != value) next[variable] = value;
    }
  }
  return next;
}

std::vector<ExprId> conjuncts_of(Expressions& expressions, ExprId condition) {
  std::vector<ExprId> parts;
  add_conjuncts(expressions, condition, true, parts);
  return parts;
}

}  // namespace unwedge
