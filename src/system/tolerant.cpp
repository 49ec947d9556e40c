#include "system/tolerant.h"

#include <unordered_set>

#include <algorithm>

namespace unwedge {

std::optional<Value> try_evaluate(const Expressions& expressions, ExprId expr, const State& state) {
  try {
    return evaluate(expressions, expr, state);
  } catch (const EvaluationError&) {
    return std::nullopt;
  }
}

bool is_true(const Expressions& expressions, ExprId condition, const State& state) {
  return try_evaluate(expressions, condition, state).value_or(0) != 0;
}

std::vector<ExprId> false_parts(const Expressions& expressions, ExprId condition, const State& state) {
  std::vector<ExprId> parts;
  std::unordered_set<ExprId> seen;
  for (std::vector<ExprId> open{condition}; !open.empty();) {
    const ExprId id = open.back();
    open.pop_back();
    const Expr& expr = expressions[id];
    if (!seen.insert(id).second) continue;
    if (expr.op == Op::And || expr.op == Op::Named) {
      open.insert(open.end(), expr.operands.rbegin(), expr.operands.rend());
    } else if (!is_true(expressions, id, state)) {
      parts.push_back(id);
    }
  }
  return parts;
}

bool is_enabled(const System& system, const Step& step, const State& state) {
  return step.is_explored() && std::ranges::all_of(step.guard, [&](const Conjunct& conjunct) {
           return is_true(system.expressions, conjunct.condition, state);
         });
}

std::optional<State> try_step(const System& system, StepId step, const State& state) {
  try {
    if (guard_holds(system, system.steps[step], state)) return successor(system, system.steps[step], state);
    return std::nullopt;
  } catch (const EvaluationError&) {
    return std::nullopt;
  }
}

}  // namespace unwedge
