#include "engines/explicit/encoder.h"

#include "base/diagnostic.h"

namespace unwedge {

Encoder::Condition Encoder::condition(ExprId expr) {
  const Number value = number(expr, before_);
  return {value.bits[0], value.fails};
}

Encoder::Condition Encoder::guard(const Step& step) {
  Condition all;
  for (const Conjunct& conjunct : step.guard) {
    const Condition part = condition(conjunct.condition);
    all.fails = circuit_.either(all.fails, circuit_.both(all.holds, part.fails));
    all.holds = circuit_.both(all.holds, part.holds);
  }
  return all;
}

Encoder::Update Encoder::outcome(const Step& step) {
  View after_own_effects;
  Update outcome{.fails = run(step.effects, kTrue, after_own_effects)};

  View next{after_own_effects.assigned};
  for (auto& [variable, assigned] : after_own_effects.assigned) assigned.when = kFalse;
  for (const auto& reaction : step.reactions) {
    View view{after_own_effects.assigned};
    outcome.fails = circuit_.either(outcome.fails, run(reaction, kTrue, view));
    for (const auto& [variable, assigned] : view.assigned)
      assign(variable, assigned.code, assigned.when, next);
  }

  for (const Wakeup& wakeup : step.wakeups) {
    const Number before = number(wakeup.watched, before_);
    const Number after = number(wakeup.watched, next);
    outcome.fails = circuit_.either(outcome.fails, circuit_.either(before.fails, after.fails));
    assign(wakeup.queued, Arithmetic::constant(1), !arithmetic_.equal(before.bits, after.bits), next);
  }

  for (const auto& [variable, assigned] : next.assigned) {
    const Layout::Field& field = layout_.field(variable);
    for (std::size_t index = 0; index < field.width; ++index) {
      const NewBit bit{field.first_bit + index, Arithmetic::bit(assigned.code, index)};
      if (bit.value != Circuit::input(bit.position)) outcome.bits.push_back(bit);
    }
  }
  return outcome;
}

Wire Encoder::run(const std::vector<Effect>& effects, Wire active, View& view) {
  Wire fails = kFalse;
  for (const Effect& effect : effects) {
    const Number value = number(effect.expr, view);
    fails = circuit_.either(fails, circuit_.both(active, value.fails));
    if (!effect.target) {
      fails = circuit_.either(fails, run(effect.if_true, circuit_.both(active, value.bits[0]), view));
      fails = circuit_.either(fails, run(effect.if_false, circuit_.both(active, !value.bits[0]), view));
      continue;
    }
    const Range range = system_.variables[*effect.target].range;
    if (!range.contains(system_.expressions[effect.expr].range)) {
      fails = circuit_.either(fails, circuit_.both(active, !arithmetic_.within(value.bits, range)));
    }
    const Bits code = arithmetic_.subtract(value.bits, Arithmetic::constant(range.low));
    assign(*effect.target, Arithmetic::narrow(code, {0, range.high - range.low}), active, view);
  }
  return fails;
}

void Encoder::assign(VariableId variable, const Bits& code, Wire active, View& view) {
  if (active == kFalse) return;
  Bits chosen = arithmetic_.choose(active, code, code_of(variable, view));
  Assigned& assigned = view.assigned[variable];
  assigned = {std::move(chosen), circuit_.either(assigned.when, active)};
  view.known = {};
}

Bits Encoder::code_of(VariableId variable, const View& view) const {
  if (const auto found = view.assigned.find(variable); found != view.assigned.end())
    return found->second.code;
  const Layout::Field& field = layout_.field(variable);
  Bits code(field.width + 1, kFalse);
  for (std::size_t index = 0; index < field.width; ++index)
    code[index] = Circuit::input(field.first_bit + index);
  return code;
}

Encoder::Number Encoder::number(ExprId id, View& view) {
  View& source = view.assigned.empty() ? before_ : view;
  if (const auto found = source.known.find(id); found != source.known.end()) return found->second;
  const Expr& expr = system_.expressions[id];
  Number result = compute(expr, source);
  result.bits = Arithmetic::narrow(std::move(result.bits), expr.range);
  source.known.emplace(id, result);
  return result;
}

Encoder::Number Encoder::compute(const Expr& expr, View& view) {
  switch (expr.op) {
    case Op::Constant:
      return {Arithmetic::constant(expr.value)};
    case Op::Variable:
      return {arithmetic_.add(code_of(expr.variable(), view),
                              Arithmetic::constant(layout_.field(expr.variable()).low))};
    case Op::Named:
      return number(expr.operands[0], view);
    case Op::Not: {
      const Number operand = number(expr.operands[0], view);
      return {Arithmetic::boolean(!operand.bits[0]), operand.fails};
    }
    case Op::And:
    case Op::Or:
      return junction(expr, view);
    case Op::Count: {
      std::vector<Wire> wires;
      Wire fails = kFalse;
      for (const ExprId id : expr.operands) {
        const Number operand = number(id, view);
        wires.push_back(operand.bits[0]);
        fails = circuit_.either(fails, operand.fails);
      }
      return {arithmetic_.count(wires), fails};
    }
    case Op::IfElse: {
      const Number test = number(expr.operands[0], view);
      const Number if_true = number(expr.operands[1], view);
      const Number if_false = number(expr.operands[2], view);
      return {arithmetic_.choose(test.bits[0], if_true.bits, if_false.bits),
              circuit_.either(test.fails, circuit_.choose(test.bits[0], if_true.fails, if_false.fails))};
    }
    case Op::Select:
      return select(expr, view);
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
  return binary(expr, view);
}

Encoder::Number Encoder::junction(const Expr& expr, View& view) {
  const bool is_and = expr.op == Op::And;
  Wire undecided = kTrue;
  Wire fails = kFalse;
  for (const ExprId id : expr.operands) {
    const Number operand = number(id, view);
    fails = circuit_.either(fails, circuit_.both(undecided, operand.fails));
    undecided = circuit_.both(undecided, is_and ? operand.bits[0] : !operand.bits[0]);
  }
  return {Arithmetic::boolean(is_and ? undecided : !undecided), fails};
}

Encoder::Number Encoder::select(const Expr& expr, View& view) {
  const Number index = number(expr.operands[0], view);
  Number chosen{Arithmetic::constant(0), kTrue};
  for (Value position = 0; position + 1 < std::ssize(expr.operands); ++position) {
    const Wire picked = arithmetic_.equal(index.bits, Arithmetic::constant(position));
    const Number choice = number(expr.operands[position + 1], view);
    chosen = {arithmetic_.choose(picked, choice.bits, chosen.bits),
              circuit_.choose(picked, choice.fails, chosen.fails)};
  }
  return {std::move(chosen.bits), circuit_.either(index.fails, chosen.fails)};
}

Encoder::Number Encoder::binary(const Expr& expr, View& view) {
  const Number left = number(expr.operands[0], view);
  const Number right = number(expr.operands[1], view);
  const Wire fails = circuit_.either(left.fails, right.fails);
  switch (expr.op) {
    case Op::Equal:
      return {Arithmetic::boolean(arithmetic_.equal(left.bits, right.bits)), fails};
    case Op::Less:
      return {Arithmetic::boolean(arithmetic_.less(left.bits, right.bits)), fails};
    case Op::LessEqual:
      return {Arithmetic::boolean(!arithmetic_.less(right.bits, left.bits)), fails};
    case Op::Add:
      return {arithmetic_.add(left.bits, right.bits), fails};
    case Op::Subtract:
      return {arithmetic_.subtract(left.bits, right.bits), fails};
    case Op::Multiply:
      return {arithmetic_.multiply(left.bits, right.bits), fails};
    case Op::Divide:
    case Op::Remainder: {
      const auto [quotient, remainder] = arithmetic_.divide(left.bits, right.bits);
      return {expr.op == Op::Divide ? quotient : remainder,
              circuit_.either(fails, arithmetic_.equal(right.bits, Arithmetic::constant(0)))};
    }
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

}  // namespace unwedge
