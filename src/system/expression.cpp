#include "system/expression.h"

#include <algorithm>
#include <unordered_set>

#include "base/diagnostic.h"

namespace unwedge {
namespace {

constexpr Value kLargest = (Value{1} << 61) - 1;
constexpr Range kBoolean{0, 1};

Range checked(Range range) {
  if (range.low < -kLargest || range.high > kLargest) throw RangeOverflow();
  return range;
}

Value product(Value left, Value right) {
  Value result = 0;
  if (__builtin_mul_overflow(left, right, &result)) throw RangeOverflow();
  return result;
}

Range hull(Range a, Range b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Range binary_range(Op op, Range a, Range b) {
  const Value dividend = std::max(-a.low, a.high);
  switch (op) {
    case Op::Add:
      return {a.low + b.low, a.high + b.high};
    case Op::Subtract:
      return {a.low - b.high, a.high - b.low};
    case Op::Multiply: {
      const auto [low, high] = std::minmax(
          {product(a.low, b.low), product(a.low, b.high), product(a.high, b.low), product(a.high, b.high)});
      return {low, high};
    }
    case Op::Divide:
      return {a.low >= 0 && b.low >= 0 ? 0 : -dividend, dividend};
    case Op::Remainder: {
      const Value largest = std::clamp<Value>(std::max(-b.low, b.high) - 1, 0, dividend);
      return {a.low < 0 ? -largest : 0, a.high > 0 ? largest : 0};
    }
    case Op::Constant:
    case Op::Variable:
    case Op::Named:
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Count:
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::IfElse:
    case Op::Select:
      break;
  }
  return kBoolean;
}

}  // namespace

std::optional<Value> apply_binary(Op op, Value left, Value right) {
  switch (op) {
    case Op::Equal:
      return left == right;
    case Op::Less:
      return left < right;
    case Op::LessEqual:
      return left <= right;
    case Op::Add:
      return left + right;
    case Op::Subtract:
      return left - right;
    case Op::Multiply:
      return left * right;
    case Op::Divide:
      return right == 0 ? std::nullopt : std::optional(left / right);
    case Op::Remainder:
      return right == 0 ? std::nullopt : std::optional(left % right);
    case Op::Constant:
    case Op::Variable:
    case Op::Named:
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Count:
    case Op::IfElse:
    case Op::Select:
      break;
  }
  throw InternalError("not a binary operator");
}

std::optional<Value> Expressions::constant_value(ExprId id) const {
  return nodes_[id].op == Op::Constant ? std::optional(nodes_[id].value) : std::nullopt;
}

ExprId Expressions::constant(Value value) {
  return intern({Op::Constant, value, {}, checked({value, value})});
}

ExprId Expressions::variable(VariableId variable, Range range) {
  return intern({Op::Variable, variable.index, {}, checked(range)});
}

ExprId Expressions::named(DefinitionId definition, ExprId body) {
  if (constant_value(body)) return body;
  return intern({Op::Named, definition.index, {body}, nodes_[body].range});
}

ExprId Expressions::negation(ExprId operand) {
  if (const auto value = constant_value(operand)) return constant(*value == 0 ? 1 : 0);
  if (nodes_[operand].op == Op::Not) return nodes_[operand].operands[0];
  return intern({Op::Not, 0, {operand}, kBoolean});
}

ExprId Expressions::junction(Op op, const std::vector<ExprId>& operands) {
  const Value decisive = op == Op::Or ? 1 : 0;
  std::vector<ExprId> open;
  for (const ExprId operand : operands) {
    const auto value = constant_value(operand);
    if (value == decisive) return operand;
    if (!value) open.push_back(operand);
  }
  if (open.empty()) return constant(1 - decisive);
  if (open.size() == 1) return open[0];
  return intern({op, 0, std::move(open), kBoolean});
}

ExprId Expressions::count(const std::vector<ExprId>& operands) {
  Value certain = 0;
  std::vector<ExprId> open;
  for (const ExprId operand : operands) {
    if (const auto value = constant_value(operand)) {
      certain += *value;
    } else {
      open.push_back(operand);
    }
  }
  if (open.empty()) return constant(certain);
  const Range range{0, static_cast<Value>(open.size())};
  const ExprId counted = intern({Op::Count, 0, std::move(open), range});
  return certain == 0 ? counted : binary(Op::Add, counted, constant(certain));
}

ExprId Expressions::binary(Op op, ExprId left, ExprId right) {
  const Range range = checked(binary_range(op, nodes_[left].range, nodes_[right].range));
  const auto left_value = constant_value(left);
  const auto right_value = constant_value(right);
  if (left_value && right_value) {
    if (const auto value = apply_binary(op, *left_value, *right_value)) return constant(*value);
  }
  if (op == Op::Equal && left_value) std::swap(left, right);
  const bool divides = op == Op::Divide || op == Op::Remainder;
  return intern({op, 0, {left, right}, range, divides && nodes_[right].range.contains(0)});
}

ExprId Expressions::if_else(ExprId condition, ExprId if_true, ExprId if_false) {
  if (const auto value = constant_value(condition)) return *value != 0 ? if_true : if_false;
  if (if_true == if_false && !nodes_[condition].can_fail) return if_true;
  return intern(
      {Op::IfElse, 0, {condition, if_true, if_false}, hull(nodes_[if_true].range, nodes_[if_false].range)});
}

ExprId Expressions::select(ExprId index, const std::vector<ExprId>& choices) {
  const Range valid{0, static_cast<Value>(choices.size()) - 1};
  if (const auto value = constant_value(index); value && valid.contains(*value)) return choices[*value];
  Expr expr{Op::Select, 0, {index}, choices.empty() ? Range{} : nodes_[choices[0]].range};
  for (const ExprId choice : choices) {
    expr.operands.push_back(choice);
    expr.range = hull(expr.range, nodes_[choice].range);
  }
  expr.can_fail = !valid.contains(nodes_[index].range);
  return intern(std::move(expr));
}

ExprId Expressions::apply(Op op, const std::vector<ExprId>& operands) {
  switch (op) {
    case Op::Not:
      return negation(operands[0]);
    case Op::And:
    case Op::Or:
      return junction(op, operands);
    case Op::Count:
      return count(operands);
    case Op::IfElse:
      return if_else(operands[0], operands[1], operands[2]);
    case Op::Select:
      return select(operands[0], {operands.begin() + 1, operands.end()});
    case Op::Constant:
    case Op::Variable:
    case Op::Named:
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
      break;
  }
  return binary(op, operands[0], operands[1]);
}

ExprId Expressions::intern(Expr expr) {
  constexpr std::size_t kMultiplier = 0x9E3779B97F4A7C15;
  std::size_t hash = static_cast<std::size_t>(expr.value) * 32 + static_cast<std::size_t>(expr.op);
  for (const ExprId operand : expr.operands) {
    hash = hash * kMultiplier + operand.index + 1;
    expr.can_fail = expr.can_fail || nodes_[operand].can_fail;
    expr.depth = std::max(expr.depth, nodes_[operand].depth + 1);
  }
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    const Expr& known = nodes_[at->second];
    if (known.op == expr.op && known.value == expr.value && known.operands == expr.operands)
      return at->second;
  }
  const ExprId id = nodes_.add(std::move(expr));
  by_hash_.emplace(hash, id);
  return id;
}

std::vector<VariableId> Expressions::variables_in(std::vector<ExprId> roots) const {
  std::vector<VariableId> found;
  std::unordered_set<ExprId> seen;
  while (!roots.empty()) {
    const ExprId id = roots.back();
    roots.pop_back();
    if (!seen.insert(id).second) continue;
    const Expr& expr = nodes_[id];
    if (expr.op == Op::Variable) found.push_back(expr.variable());
    roots.insert(roots.end(), expr.operands.begin(), expr.operands.end());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace unwedge
