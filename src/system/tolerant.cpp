#include "system/tolerant.h"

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
