#include "system/interpreter.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace unwedge {
namespace {

class Evaluator {
 public:
  Evaluator(const Expressions& expressions, const State& state, std::optional<Span> span)
      : expressions_(expressions), state_(state), span_(span) {}

  Value value_of(ExprId id) {
    // Deep expressions may share their parts, and would take exponential time as trees.
    constexpr std::uint32_t kShallow = 6;
    const Expr& expr = expressions_[id];
    if (expr.depth <= kShallow) return compute(expr);
    if (const auto known = known_.find(id); known != known_.end()) return known->second;
    const Value value = compute(expr);
    known_.emplace(id, value);
    return value;
  }

 private:
  Value compute(const Expr& expr) {
    const auto is_true = [this](ExprId operand) { return value_of(operand) != 0; };
    const auto& operands = expr.operands;
    switch (expr.op) {
      case Op::Constant:
        return expr.value;
      case Op::Variable:
        return state_[expr.variable()];
      case Op::Named:
        return value_of(operands[0]);
      case Op::Not:
        return is_true(operands[0]) ? 0 : 1;
      case Op::And:
        return std::ranges::all_of(operands, is_true) ? 1 : 0;
      case Op::Or:
        return std::ranges::any_of(operands, is_true) ? 1 : 0;
      case Op::Count:
        return std::ranges::count_if(operands, is_true);
      case Op::IfElse:
        return value_of(operands[is_true(operands[0]) ? 1 : 2]);
      case Op::Select: {
        const Value index = value_of(operands[0]);
        if (index < 0 || index + 1 >= std::ssize(operands)) {
          throw EvaluationError("an index is out of range, or a reference is none", span_);
        }
        return value_of(operands[index + 1]);
      }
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
    const Value left = value_of(operands[0]);
    const Value right = value_of(operands[1]);
    if (const auto result = apply_binary(expr.op, left, right)) return *result;
    throw EvaluationError("division by zero", span_);
  }

  const Expressions& expressions_;
  const State& state_;
  std::optional<Span> span_;
  std::unordered_map<ExprId, Value> known_;
};

void run(const System& system, const std::vector<Effect>& effects, State& state,
         std::vector<VariableId>& assigned) {
  for (const Effect& effect : effects) {
    const Value value = Evaluator(system.expressions, state, effect.span).value_of(effect.expr);
    if (!effect.target) {
      run(system, value != 0 ? effect.if_true : effect.if_false, state, assigned);
      continue;
    }
    const Variable& variable = system.variables[*effect.target];
    if (variable.role == Variable::Role::Lock && !variable.range.contains(value)) {
      throw EvaluationError(variable.name + " is unlocked by a process that does not hold it", effect.span);
    }
    if (!variable.range.contains(value)) {
      throw EvaluationError(fmt::format("{} would become {}, outside its range {}..{}", variable.name, value,
                                        variable.range.low, variable.range.high),
                            effect.span);
    }
    state[*effect.target] = value;
    assigned.push_back(*effect.target);
  }
}

}  // namespace

void for_each_initial_state(const System& system, const std::function<bool(const State&)>& visit) {
  Table<VariableId, std::size_t> choice(system.variables.size());
  State state(system.variables.size());
  while (true) {
    for (const VariableId id : system.variables.ids()) state[id] = system.variables[id].initial[choice[id]];
    if (!visit(state)) return;
    std::size_t digit = choice.size();
    for (; digit > 0; --digit) {
      const VariableId id(digit - 1);
      if (++choice[id] < system.variables[id].initial.size()) break;
      choice[id] = 0;
    }
    if (digit == 0) return;
  }
}

bool is_initial(const System& system, const State& state) {
  return std::ranges::all_of(system.variables.ids(), [&](VariableId id) {
    return std::ranges::count(system.variables[id].initial, state[id]) > 0;
  });
}

Value evaluate(const Expressions& expressions, ExprId expr, const State& state) {
  return Evaluator(expressions, state, std::nullopt).value_of(expr);
}

bool holds(const System& system, ExprId condition, const State& state) {
  return evaluate(system.expressions, condition, state) != 0;
}

bool guard_holds(const System& system, const Step& step, const State& state) {
  return std::ranges::all_of(step.guard, [&](const Conjunct& conjunct) {
    return Evaluator(system.expressions, state, conjunct.span).value_of(conjunct.condition) != 0;
  });
}

State successor(const System& system, const Step& step, const State& state) {
  std::vector<VariableId> assigned;
  State after_own_effects = state;
  run(system, step.effects, after_own_effects, assigned);

  State next = after_own_effects;
  for (const auto& reaction : step.reactions) {
    State view = after_own_effects;
    assigned.clear();
    run(system, reaction, view, assigned);
    for (const VariableId variable : assigned) next[variable] = view[variable];
  }

  // A watched expression never reads a Queued variable, so the order here does not matter.
  for (const Wakeup& wakeup : step.wakeups) {
    if (evaluate(system.expressions, wakeup.watched, state) !=
        evaluate(system.expressions, wakeup.watched, next)) {
      next[wakeup.queued] = 1;
    }
  }
  return next;
}

}  // namespace unwedge
