#include "engines/explicit/reduce/error_freedom.h"

#include <algorithm>

#include "engines/tuning.h"

namespace unwedge {
namespace {

/// The operand whose value can make this expression fail, if any can.
std::optional<ExprId> risky_operand(const Expr& expr) {
  if (expr.op == Op::Select) return expr.operands[0];
  if (expr.op == Op::Divide || expr.op == Op::Remainder) return expr.operands[1];
  return std::nullopt;
}

bool is_bad(const Expr& expr, Value value) {
  return expr.op == Op::Select ? value < 0 || value + 1 >= std::ssize(expr.operands) : value == 0;
}

}  // namespace

bool ErrorFreedom::is_safe(ExprId expr) {
  if (!system_.expressions[expr].can_fail) return true;
  if (const auto known = safe_.find(expr); known != safe_.end()) return known->second;
  std::map<VariableId, std::vector<Value>> bad_values;
  std::map<ExprId, bool> seen;
  bool safe = find_suppositions(expr, bad_values, seen);
  for (const auto& [variable, values] : bad_values) {
    for (const Value value : values) {
      Supposition supposition{variable, value};
      if (safe) value_under(expr, supposition);
      safe = safe && !supposition.meets_failure;
    }
  }
  return safe_[expr] = safe;
}

/// False if something can fail for another reason than the value of one small variable.
bool ErrorFreedom::find_suppositions(ExprId id, std::map<VariableId, std::vector<Value>>& bad_values,
                                     std::map<ExprId, bool>& seen) const {
  const Expr& expr = system_.expressions[id];
  if (!expr.can_fail || !seen.try_emplace(id).second) return true;
  if (const auto risky = risky_operand(expr)) {
    const Expr& operand = system_.expressions[*risky];
    if (operand.range.high - operand.range.low > tuning::kWidestRangeTried) return false;
    for (Value value = operand.range.low; value <= operand.range.high; ++value) {
      if (!is_bad(expr, value)) continue;
      if (operand.op != Op::Variable) return false;
      std::vector<Value>& values = bad_values[operand.variable()];
      if (std::ranges::count(values, value) == 0) values.push_back(value);
    }
  }
  return std::ranges::all_of(expr.operands,
                             [&](ExprId operand) { return find_suppositions(operand, bad_values, seen); });
}

/// Visits all that might be evaluated, and gives the value if the supposition decides it.
std::optional<Value> ErrorFreedom::value_under(ExprId id, Supposition& supposition) const {
  if (const auto known = supposition.known.find(id); known != supposition.known.end()) return known->second;
  const std::optional<Value> value = compute(system_.expressions[id], supposition);
  return supposition.known[id] = value;
}

std::optional<Value> ErrorFreedom::compute(const Expr& expr, Supposition& supposition) const {
  if (expr.op == Op::Constant) return expr.value;
  if (expr.op == Op::Variable) {
    return expr.variable() == supposition.variable ? std::optional(supposition.value) : std::nullopt;
  }
  if (const auto risky = risky_operand(expr)) {
    const auto value = value_under(*risky, supposition);
    if (value && is_bad(expr, *value)) supposition.meets_failure = true;
  }
  const auto first = value_under(expr.operands[0], supposition);
  if (expr.op == Op::Named) return first;
  if (expr.op == Op::Not) return first ? std::optional<Value>(1 - *first) : std::nullopt;
  if (expr.op == Op::IfElse && first) return value_under(expr.operands[*first != 0 ? 1 : 2], supposition);
  std::optional<Value> last;
  for (const ExprId operand : expr.operands) {
    last = value_under(operand, supposition);
    if ((expr.op == Op::And && last == 0) || (expr.op == Op::Or && last == 1)) return last;
  }
  const bool compares = expr.op == Op::Equal || expr.op == Op::Less || expr.op == Op::LessEqual;
  return compares && first && last ? apply_binary(expr.op, *first, *last) : std::nullopt;
}

}  // namespace unwedge
