#include "engines/symbolic/translator.h"

#include <algorithm>

namespace unwedge::symbolic {

Translator::Translator(const System& system, const Levels& levels, Work& work)
    : system_(system),
      levels_(levels),
      work_(work),
      functions_(levels.sizes(), work),
      values_(system.expressions.size()),
      variables_(system.variables.size()) {}

Function Translator::variable(VariableId id) {
  if (variables_[id]) return *variables_[id];
  const Level level = levels_.level_of(id);
  variables_[id] = level == 0
                       ? functions_.constant(levels_.value_in(id, 0))
                       : functions_.of_level(level, [&](std::size_t at) { return levels_.value_in(id, at); });
  return *variables_[id];
}

Function Translator::value(ExprId id) {
  if (!values_[id]) values_[id] = translate(system_.expressions[id], nullptr);
  return *values_[id];
}

Function Translator::value_after(ExprId id, const Assignments& assigned) {
  View view{assigned};
  return value(id, assigned.empty() ? nullptr : &view);
}

Function Translator::value(ExprId id, View* view) {
  if (view == nullptr) return value(id);
  const Expr& expr = system_.expressions[id];
  if (expr.operands.empty()) return translate(expr, view);
  if (const auto known = view->values.find(id); known != view->values.end()) return known->second;
  work_.spend();
  const Function result = translate(expr, view);
  return view->values[id] = result;
}

Function Translator::translate(const Expr& expr, View* view) {
  const auto operand = [&](std::size_t at) { return value(expr.operands[at], view); };
  switch (expr.op) {
    case Op::Constant:
      return functions_.constant(expr.value);
    case Op::Variable:
      return view != nullptr && view->assigned.contains(expr.variable()) ? view->assigned.at(expr.variable())
                                                                         : variable(expr.variable());
    case Op::Named:
      return operand(0);
    case Op::Not:
      return functions_.negation(operand(0));
    case Op::And:
    case Op::Or: {
      Function rest = expr.op == Op::And ? Functions::kTrue : Functions::kFalse;
      for (const Function part : operands_by_level(expr, view))
        rest = expr.op == Op::And ? functions_.both(part, rest) : functions_.either(part, rest);
      return rest;
    }
    case Op::Count:
      return count(expr, expr.range.high, view);
    case Op::IfElse: {
      const std::array parts{operand(0), operand(1), operand(2)};
      return functions_.if_else(parts[0], parts[1], parts[2]);
    }
    case Op::Select: {
      Function chosen = functions_.constant(Functions::kFailure);
      for (std::size_t at = expr.operands.size() - 1; at > 0; --at) {
        const Function is_named = functions_.has_value(operand(0), static_cast<Value>(at - 1));
        chosen = functions_.if_else(is_named, operand(at), chosen);
      }
      return chosen;
    }
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual: {
      const Function left = compared(expr.operands[0], expr.operands[1], view);
      return functions_.apply(expr.op, left, compared(expr.operands[1], expr.operands[0], view));
    }
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
      break;
  }
  const Function left = operand(0);
  return functions_.apply(expr.op, left, operand(1));
}

std::vector<Function> Translator::operands_by_level(const Expr& expr, View* view) {
  std::vector<Function> operands;
  for (const ExprId operand : expr.operands | std::views::reverse) operands.push_back(value(operand, view));
  // Which operand fails first depends on their order.
  if (!expr.can_fail)
    std::ranges::stable_sort(operands, {}, [&](Function operand) { return functions_.level(operand); });
  return operands;
}

Function Translator::compared(ExprId id, ExprId other, View* view) {
  const Expr& expr = system_.expressions[id];
  const std::optional<Value> bound = system_.expressions.constant_value(other);
  if (bound && expr.op == Op::Named) return compared(expr.operands[0], other, view);
  return bound && expr.op == Op::Count ? count(expr, std::max<Value>(*bound + 1, 0), view) : value(id, view);
}

Function Translator::count(const Expr& expr, Value most, View* view) {
  Function total = Functions::kFalse;
  for (const Function part : operands_by_level(expr, view)) total = functions_.add_up_to(most, part, total);
  return total;
}

void Translator::check_failure(Function function, Function active, Update& update) {
  const Function fails = functions_.has_value(function, Functions::kFailure);
  if (fails != Functions::kFalse)
    update.fails = functions_.either(update.fails, functions_.both(fails, active));
}

void Translator::assign(VariableId target, Function active, Function value, Assignments& assigned) {
  const auto known = assigned.find(target);
  const Function before = known == assigned.end() ? variable(target) : known->second;
  assigned[target] = functions_.if_else(active, value, before);
}

void Translator::check_assignment(VariableId target, Function active, Function value, Update& update) {
  const Domain& domain = levels_.domains()[target];
  const Range range = system_.variables[target].range;
  const Function is_outside = functions_.map(value, [&](Value each) -> Value {
    if (domain.index_of(each)) return 0;
    return range.contains(each) ? 1 : Functions::kFailure;
  });
  check_failure(is_outside, active, update);
  const Function escapes = functions_.both(functions_.has_value(is_outside, 1), active);
  if (escapes == Functions::kFalse) return;
  // Outside a closed domain lies only what is never reached.
  if (domain.is_open) update.escapes.push_back({target, escapes, value});
  update.enabled = functions_.both(update.enabled, functions_.negation(escapes));
}

void Translator::run(const std::vector<Effect>& effects, Function active, Assignments& assigned,
                     Assignments* copy, Update& update) {
  if (active == Functions::kFalse) return;
  for (const Effect& effect : effects) {
    const Function result = value_after(effect.expr, assigned);
    if (effect.target) {
      check_assignment(*effect.target, active, result, update);
      assign(*effect.target, active, result, assigned);
      if (copy != nullptr) assign(*effect.target, active, result, *copy);
      continue;
    }
    check_failure(result, active, update);
    run(effect.if_true, functions_.both(active, functions_.has_value(result, 1)), assigned, copy, update);
    run(effect.if_false, functions_.both(active, functions_.has_value(result, 0)), assigned, copy, update);
  }
}

Update Translator::update(const Step& step) {
  Function guard = Functions::kTrue;
  for (const Conjunct& conjunct : step.guard | std::views::reverse)
    guard = functions_.both(value(conjunct.condition), guard);

  // The effects are worked out apart from the guard, which may span a whole fleet.
  Update update{.enabled = Functions::kTrue, .fails = Functions::kFalse};
  run(step.effects, Functions::kTrue, update.assigned, nullptr, update);
  const Assignments after_own_effects = update.assigned;
  for (const std::vector<Effect>& reaction : step.reactions) {
    Assignments view = after_own_effects;
    run(reaction, Functions::kTrue, view, &update.assigned, update);
  }
  for (const Wakeup& wakeup : step.wakeups) {
    const Function before = value(wakeup.watched);
    const Function is_same =
        functions_.apply(Op::Equal, before, value_after(wakeup.watched, update.assigned));
    check_failure(is_same, Functions::kTrue, update);
    assign(wakeup.queued, functions_.has_value(is_same, 0), Functions::kTrue, update.assigned);
  }
  std::erase_if(update.assigned, [&](const auto& entry) {
    return levels_.level_of(entry.first) == 0 || entry.second == variable(entry.first);
  });

  const Function holds = functions_.has_value(guard, 1);
  const Function succeeds = functions_.both(update.enabled, functions_.negation(update.fails));
  for (Update::Escape& escape : update.escapes)
    escape.when = functions_.both(functions_.both(escape.when, functions_.negation(update.fails)), holds);
  update.enabled = functions_.both(succeeds, holds);
  update.fails = functions_.both(update.fails, holds);
  check_failure(guard, Functions::kTrue, update);
  return update;
}

Function Translator::changes_state(const Update& update) {
  Function differs = Functions::kFalse;
  for (const auto& [id, value] : update.assigned)
    differs =
        functions_.either(functions_.has_value(functions_.apply(Op::Equal, variable(id), value), 0), differs);
  return functions_.both(differs, update.enabled);
}

std::map<Level, Function> Translator::level_values(const Assignments& assigned) {
  std::map<Level, Function> values;
  for (const auto& [id, value] : assigned) {
    const Level level = levels_.level_of(id);
    if (!values.contains(level)) {
      // The digits that stay.
      values[level] = functions_.of_level(level, [&](std::size_t before) {
        std::size_t kept = before;
        for (const VariableId other : levels_.variables_at(level)) {
          if (assigned.contains(other))
            kept -= std::size_t{levels_.index_in(other, before)} * levels_.stride_of(other);
        }
        return static_cast<Value>(kept);
      });
    }
    const Domain& domain = levels_.domains()[id];
    const Value stride = levels_.stride_of(id);
    const Function digit = functions_.map(value, [&](Value each) {
      const std::optional<std::uint32_t> index = domain.index_of(each);
      return index ? *index * stride : Functions::kFailure;
    });
    values[level] = functions_.apply(Op::Add, values[level], digit);
  }
  return values;
}

}  // namespace unwedge::symbolic
