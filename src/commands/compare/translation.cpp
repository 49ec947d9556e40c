#include "commands/compare/translation.h"

#include <fmt/core.h>

#include <algorithm>

namespace unwedge {
namespace {

std::optional<Value> end_of(const System& system, VariableId position) {
  return system.processes[*system.variables[position].process].done;
}

}  // namespace

ExpressionTranslation::ExpressionTranslation(const System& from, System& to) : from_(from), to_(to) {
  for (const VariableId id : to.variables.ids()) variables_.emplace(to.variables[id].name, id);
}

ExprId ExpressionTranslation::translate(ExprId id) {
  if (const auto known = done_.find(id); known != done_.end()) return known->second;
  try {
    const ExprId translated = rebuild(from_.expressions[id]);
    return done_[id] = translated;
  } catch (const RangeOverflow&) {
    throw Untranslatable("its arithmetic no longer fits the variables' ranges");
  }
}

ExprId ExpressionTranslation::rebuild(const Expr& expr) {
  Expressions& pool = to_.expressions;
  if (expr.op == Op::Equal) {
    const Expr& left = from_.expressions[expr.operands[0]];
    const auto place = from_.expressions.constant_value(expr.operands[1]);
    if (place && left.op == Op::Variable &&
        from_.variables[left.variable()].role == Variable::Role::Position) {
      return position_is(left.variable(), *place);
    }
  }
  std::vector<ExprId> operands = expr.operands;
  for (ExprId& operand : operands) operand = translate(operand);
  if (expr.op == Op::Constant) return pool.constant(expr.value);
  if (expr.op == Op::Variable) return read(expr.variable());
  return expr.op == Op::Named ? operands[0] : pool.apply(expr.op, operands);
}

VariableId ExpressionTranslation::counterpart(VariableId variable) const {
  const Variable& original = from_.variables[variable];
  const auto found = variables_.find(original.name);
  if (found == variables_.end())
    throw Untranslatable(fmt::format("it read {}, which is gone", original.name));
  if (to_.types[to_.variables[found->second].type].kind != from_.types[original.type].kind) {
    throw Untranslatable(fmt::format("it read {}, which now has another type", original.name));
  }
  return found->second;
}

/// The variable's value, numbered as the first system numbers it.
ExprId ExpressionTranslation::read(VariableId variable) {
  const VariableId id = counterpart(variable);
  Expressions& pool = to_.expressions;
  const ExprId value = pool.variable(id, to_.variables[id].range);
  const auto& before = from_.types[from_.variables[variable].type].members;
  const auto& now = to_.types[to_.variables[id].type].members;
  if (before == now) return value;
  std::vector<ExprId> numbers;
  numbers.reserve(now.size());
  Value unused = std::ssize(before);
  for (const std::string& member : now) {
    const auto at = std::ranges::find(before, member);
    numbers.push_back(pool.constant(at != before.end() ? at - before.begin() : unused++));
  }
  return pool.select(value, numbers);
}

/// Positions shift as a process gains steps, but an expression can only ask about its start and its end.
ExprId ExpressionTranslation::position_is(VariableId position, Value place) {
  const VariableId id = counterpart(position);
  Expressions& pool = to_.expressions;
  const auto now = place == end_of(from_, position) ? end_of(to_, id) : to_.variables[id].initial[0];
  if (!now) return pool.constant(0);
  return pool.binary(Op::Equal, pool.variable(id, to_.variables[id].range), pool.constant(*now));
}

}  // namespace unwedge
