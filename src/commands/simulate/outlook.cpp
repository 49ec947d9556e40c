#include "commands/simulate/outlook.h"

#include <algorithm>

#include "engines/simulate/plan.h"

namespace unwedge::simulate {
namespace {

constexpr Range kFalse{0, 0};
constexpr Range kTrue{1, 1};

Range truth(bool may_hold, bool may_break) {
  return {may_break ? 0 : 1, may_hold ? 1 : 0};
}

Range either_of(Range a, Range b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

class ValueSets {
 public:
  ValueSets(const System& system, const State& state)
      : system_(system), variables_(state.size()), ranges_(system.expressions.size()) {
    for (const VariableId id : state.ids()) variables_[id] = {{state[id], state[id]}, bit_of(id, state[id])};
  }

  Outlook grow(bool with_faults) {
    for (has_grown_ = true; std::exchange(has_grown_, false);) {
      for (const ExprId id : ranges_.ids()) ranges_[id] = range_of(system_.expressions[id]);
      for (const Step& step : system_.steps) {
        if (with_faults ? is_simulated(step) : step.is_own()) take(step);
      }
    }
    Outlook outlook;
    for (const Property& property : system_.properties) {
      const Range range = read(property.condition);
      outlook.properties.add({range != kFalse, range != kTrue});
    }
    outlook.may_be_invalid = may_be_invalid_;
    return outlook;
  }

 private:
  struct Values {
    Range range;
    std::uint64_t bits = 0;  ///< Values that are 64 apart share one.
  };

  std::uint64_t bit_of(VariableId id, Value value) const {
    return std::uint64_t{1} << (static_cast<std::uint64_t>(value - system_.variables[id].range.low) % 64);
  }

  Range range_of(const Expr& expr) const {
    if (expr.op == Op::Constant) return expr.range;
    if (expr.op == Op::Variable) return variables_[expr.variable()].range;
    const Range first = ranges_[expr.operands[0]];
    const Range last = ranges_[expr.operands.back()];
    switch (expr.op) {
      case Op::Named:
        return first;
      case Op::Not:
        return {1 - first.high, 1 - first.low};
      case Op::And:
      case Op::Or:
      case Op::Count:
        return tally_of(expr);
      case Op::Equal:
        return truth(may_be_equal(expr), first != last || first.low != first.high);
      case Op::Less:
        return truth(first.low < last.high, first.high >= last.low);
      case Op::LessEqual:
        return truth(first.low <= last.high, first.high > last.low);
      case Op::Add:
        return {first.low + last.low, first.high + last.high};
      case Op::Subtract:
        return {first.low - last.high, first.high - last.low};
      case Op::IfElse:
        return first == kFalse  ? last
               : first == kTrue ? ranges_[expr.operands[1]]
                                : either_of(ranges_[expr.operands[1]], last);
      case Op::Select: {
        const bool is_known =
            first.low == first.high && first.low >= 0 && first.low + 1 < std::ssize(expr.operands);
        return is_known ? ranges_[expr.operands[first.low + 1]] : expr.range;
      }
      default:
        return expr.range;
    }
  }

  Range tally_of(const Expr& expr) const {
    Range count;
    for (const ExprId operand : expr.operands)
      count = {count.low + ranges_[operand].low, count.high + ranges_[operand].high};
    const Value needed = expr.op == Op::And ? std::ssize(expr.operands) : 1;
    return expr.op == Op::Count ? count : truth(count.high >= needed, count.low < needed);
  }

  bool may_be_equal(const Expr& expr) const {
    const Range left = ranges_[expr.operands[0]];
    const Range right = ranges_[expr.operands[1]];
    if (left.high < right.low || right.high < left.low) return false;
    const Expr& tested = system_.expressions[expr.operands[0]];
    return tested.op != Op::Variable || right.low != right.high ||
           (variables_[tested.variable()].bits & bit_of(tested.variable(), right.low)) != 0;
  }

  Range read(ExprId id) {
    may_be_invalid_ = may_be_invalid_ || system_.expressions[id].can_fail;
    return ranges_[id];
  }

  void take(const Step& step) {
    if (std::ranges::any_of(step.guard, [&](const Conjunct& part) { return read(part.condition) == kFalse; }))
      return;
    run(step.effects);
    for (const auto& reaction : step.reactions) run(reaction);
    for (const Wakeup& wakeup : step.wakeups) {
      if (const Range watched = read(wakeup.watched); watched.low != watched.high)
        assign(wakeup.queued, kTrue);
    }
  }

  void run(const std::vector<Effect>& effects) {
    for (const Effect& effect : effects) {
      const Range value = read(effect.expr);
      if (effect.target) assign(*effect.target, value);
      if (value != kFalse) run(effect.if_true);
      if (value != kTrue) run(effect.if_false);
    }
  }

  void assign(VariableId id, Range value) {
    const Range declared = system_.variables[id].range;
    may_be_invalid_ = may_be_invalid_ || !declared.contains(value);
    Values& values = variables_[id];
    const Values before = values;
    const bool is_one = value.low == value.high && declared.contains(value);
    values.bits |= is_one ? bit_of(id, value.low) : ~std::uint64_t{0};
    // A counter would take a pass for each of its values.
    if (!values.range.contains(value)) values.range = is_one ? either_of(values.range, value) : declared;
    has_grown_ = has_grown_ || values.bits != before.bits || values.range != before.range;
  }

  const System& system_;
  Table<VariableId, Values> variables_;
  Table<ExprId, Range> ranges_;
  bool has_grown_ = false;
  bool may_be_invalid_ = false;
};

}  // namespace

Outlook rough_outlook(const System& system, const State& state, bool with_faults) {
  return ValueSets(system, state).grow(with_faults);
}

}  // namespace unwedge::simulate
