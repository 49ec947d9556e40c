#include "system/value_set.h"

#include "base/diagnostic.h"

namespace unwedge {
namespace {

/// The remainder of a sum follows from those of its terms, so this loses nothing.
ValueSet sums_of(const ValueSet& left, const ValueSet& right, bool subtracts) {
  ValueSet sums{subtracts ? Range{left.bounds.low - right.bounds.high, left.bounds.high - right.bounds.low}
                          : Range{left.bounds.low + right.bounds.low, left.bounds.high + right.bounds.high}};
  for (std::uint64_t rest = right.remainders; rest != 0; rest &= rest - 1)
    sums.remainders |=
        std::rotl(left.remainders, subtracts ? -std::countr_zero(rest) : std::countr_zero(rest));
  return sums;
}

ValueSet results_of_pairs(const Expr& expr, const ValueSet& left, const ValueSet& right) {
  if (!left.is_exact() || !right.is_exact()) return ValueSet::all(expr.range);
  ValueSet results;
  for (Value first = left.bounds.low; first <= left.bounds.high; ++first) {
    for (Value second = right.bounds.low; left.has(first) && second <= right.bounds.high; ++second) {
      const std::optional<Value> result = apply_binary(expr.op, first, second);
      if (result && right.has(second)) results = results.with(ValueSet::only(*result));
    }
  }
  return results;
}

}  // namespace

ValueSet possible_values(const Expr& expr, const VariableValues& variables,
                         const Table<ExprId, ValueSet>& known) {
  const auto operand = [&](std::size_t at) -> const ValueSet& { return known[expr.operands[at]]; };
  const auto how_many_can_be = [&](Value truth) {
    return std::ranges::count_if(expr.operands, [&](ExprId each) { return known[each].has(truth); });
  };
  const Value operands = std::ssize(expr.operands);
  const bool is_binary = Op::Equal <= expr.op && expr.op <= Op::Remainder;
  if (is_binary && (operand(0).empty() || operand(1).empty())) return {};
  switch (expr.op) {
    case Op::Constant:
      return ValueSet::only(expr.value);
    case Op::Variable:
      return variables[expr.variable()];
    case Op::Named:
      return operand(0);
    case Op::Not:
      return ValueSet::truths(operand(0).has(1), operand(0).has(0));
    case Op::And:
      return ValueSet::truths(how_many_can_be(0) > 0, how_many_can_be(1) == operands);
    case Op::Or:
      return ValueSet::truths(how_many_can_be(0) == operands, how_many_can_be(1) > 0);
    case Op::Count: {
      const Range counts{operands - how_many_can_be(0), how_many_can_be(1)};
      return counts.low <= counts.high ? ValueSet::all(counts) : ValueSet{};
    }
    case Op::Equal:
      return ValueSet::truths(!operand(0).is_single() || operand(0) != operand(1),
                              !operand(0).among(operand(1)).empty());
    case Op::Less:
      return ValueSet::truths(operand(0).bounds.high >= operand(1).bounds.low,
                              operand(0).bounds.low < operand(1).bounds.high);
    case Op::LessEqual:
      return ValueSet::truths(operand(0).bounds.high > operand(1).bounds.low,
                              operand(0).bounds.low <= operand(1).bounds.high);
    case Op::Add:
    case Op::Subtract:
      return sums_of(operand(0), operand(1), expr.op == Op::Subtract);
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
      return results_of_pairs(expr, operand(0), operand(1));
    case Op::IfElse:
      return (operand(0).has(1) ? operand(1) : ValueSet{}).with(operand(0).has(0) ? operand(2) : ValueSet{});
    case Op::Select: {
      ValueSet chosen;
      for (Value index = 0; index + 1 < operands; ++index) {
        if (operand(0).has(index)) chosen = chosen.with(operand(index + 1));
      }
      return chosen;
    }
  }
  throw InternalError("not an operator");
}

}  // namespace unwedge
