#include "explain/outlook.h"

#include <algorithm>
#include <bit>

namespace unwedge {
namespace {

using Mask = std::uint64_t;
constexpr Mask kAny = ~Mask{0};

bool is_wide(Range range) {
  return range.high - range.low >= 63;
}

Mask every(Range range) {
  return is_wide(range) ? kAny : (Mask{2} << (range.high - range.low)) - 1;
}

Mask only(Value value, Range range) {
  if (!range.contains(value)) return 0;
  return is_wide(range) ? kAny : Mask{1} << (value - range.low);
}

template <class Visit>
void for_each_value(Mask mask, Range range, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(range.low + std::countr_zero(mask));
}

Mask converted(Mask mask, Range from, Range to) {
  if (is_wide(from)) return every(to);
  Mask result = 0;
  for_each_value(mask, from, [&](Value value) { result |= only(value, to); });
  return result;
}

}  // namespace

Outlook::Outlook(const System& system, Writes& writes, Region& end)
    : system_(system), writes_(writes), expressions_(writes.expressions()) {
  Table<VariableId, Mask> present;
  for (const VariableId id : system.variables.ids()) {
    const Variable& variable = system.variables[id];
    // Whether anything wakes a reconciler is asked last, of a reconciler that has work to do.
    Mask mask = variable.role == Variable::Role::Queued ? every(variable.range) : 0;
    for (const Value value : end.values(writes.read(id))) mask |= only(value, variable.range);
    present.add(mask);
    for (const Value value : variable.initial) mask |= only(value, variable.range);
    since_start_.variables.add(mask);
    supported_.variables.add(every(variable.range));
  }
  const auto settle = [&](Possible& possible, const Table<VariableId, Mask>& base) {
    for (auto next = advance(base, possible); next != possible.variables; next = advance(base, possible)) {
      end.check_time();
      possible = {std::move(next)};
    }
  };
  settle(since_start_, Table(since_start_.variables));
  settle(supported_, present);
}

Outlook::Chance Outlook::of(ExprId condition) {
  const bool is_normal = can_be(condition, 1, since_start_);
  if (can_be(condition, 1, supported_)) return is_normal ? Chance::Open : Chance::Circular;
  return is_normal ? Chance::Lost : Chance::Dormant;
}

Table<VariableId, Mask> Outlook::advance(Table<VariableId, Mask> base, Possible& possible) {
  const auto can_hold = [&](const Conjunct& conjunct) { return can_be(conjunct.condition, 1, possible); };
  for (const StepId id : system_.steps.ids()) {
    const Step& step = system_.steps[id];
    if (!step.is_own() || !std::ranges::all_of(step.guard, can_hold)) continue;
    for (const auto& [variable, value] : writes_.outcome(id))
      base[variable] |= assigned(value, variable, possible);
  }
  return base;
}

Mask Outlook::assigned(ExprId value, VariableId variable, Possible& possible) const {
  const Expr& expr = expressions_[value];
  // A value that is only kept does not support itself.
  if (expr.op == Op::Variable && expr.variable() == variable) return 0;
  if (expr.op != Op::IfElse)
    return converted(values(value, possible), expr.range, system_.variables[variable].range);
  constexpr std::uint32_t kDeepest = 16;  // Branches share their parts, so a walk can be exponential.
  if (expr.depth > kDeepest)
    return converted(values(value, possible), expr.range, system_.variables[variable].range);
  return (can_be(expr.operands[0], 1, possible) ? assigned(expr.operands[1], variable, possible) : 0) |
         (can_be(expr.operands[0], 0, possible) ? assigned(expr.operands[2], variable, possible) : 0);
}

bool Outlook::can_be(ExprId condition, Value value, Possible& possible) const {
  return (values(condition, possible) & only(value, expressions_[condition].range)) != 0;
}

Mask Outlook::values(ExprId id, Possible& possible) const {
  const Expr& expr = expressions_[id];
  if (is_wide(expr.range)) return kAny;
  if (possible.known.size() <= id.index) possible.known.resize(expressions_.size());
  if (possible.known[id.index] == 0) {
    // One that always fails has no value. The top bit is none either, and marks it as worked out.
    const Mask mask = compute(expr, possible) | (Mask{1} << 63);
    possible.known[id.index] = mask;
  }
  return possible.known[id.index] & every(expr.range);
}

Mask Outlook::compute(const Expr& expr, Possible& possible) const {
  const auto& operands = expr.operands;
  const auto operand = [&](std::size_t index) {
    return converted(values(operands[index], possible), expressions_[operands[index]].range, expr.range);
  };
  const auto how_many_can_be = [&](Value value) {
    return std::ranges::count_if(operands, [&](ExprId id) { return can_be(id, value, possible); });
  };
  Mask mask = 0;
  switch (expr.op) {
    case Op::Constant:
      return 1;
    case Op::Variable:
      return converted(possible.variables[expr.variable()], system_.variables[expr.variable()].range,
                       expr.range);
    case Op::Named:
      return operand(0);
    case Op::Not:
      return (how_many_can_be(1) > 0 ? 1 : 0) | (how_many_can_be(0) > 0 ? 2 : 0);
    case Op::And:
      return (how_many_can_be(0) > 0 ? 1 : 0) | (how_many_can_be(1) == std::ssize(operands) ? 2 : 0);
    case Op::Or:
      return (how_many_can_be(0) == std::ssize(operands) ? 1 : 0) | (how_many_can_be(1) > 0 ? 2 : 0);
    case Op::Count:
      for (Value count = std::ssize(operands) - how_many_can_be(0), most = how_many_can_be(1); count <= most;
           ++count)
        mask |= only(count, expr.range);
      return mask;
    case Op::IfElse:
      return (can_be(operands[0], 1, possible) ? operand(1) : 0) |
             (can_be(operands[0], 0, possible) ? operand(2) : 0);
    case Op::Select:
      for (std::size_t index = 1; index < operands.size(); ++index) {
        if (can_be(operands[0], Value(index) - 1, possible)) mask |= operand(index);
      }
      return mask;
    default:
      const Range left = expressions_[operands[0]].range;
      const Range right = expressions_[operands[1]].range;
      if (is_wide(left) || is_wide(right)) return every(expr.range);
      for_each_value(values(operands[0], possible), left, [&](Value first) {
        for_each_value(values(operands[1], possible), right, [&](Value second) {
          if (const auto value = apply_binary(expr.op, first, second)) mask |= only(*value, expr.range);
        });
      });
      return mask;
  }
}

}  // namespace unwedge
