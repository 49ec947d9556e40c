#pragma once

// What a step means. This is written to be read, not to be fast: every engine must agree with it,
// and it replays every trace before a user sees one.

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "system/system.h"

namespace unwedge {

using State = Table<VariableId, Value>;

/// An assignment out of range, a division by zero, or an index that names nothing: the verdict `invalid`.
class EvaluationError : public std::runtime_error {
 public:
  EvaluationError(const std::string& message, std::optional<Span> where)
      : std::runtime_error(message), span(where) {}

  std::optional<Span> span;
};

/// Visits the initial states in order, the last variable changing fastest, until `visit` returns false.
void for_each_initial_state(const System& system, const std::function<bool(const State&)>& visit);
bool is_initial(const System& system, const State& state);

// These throw EvaluationError.
Value evaluate(const Expressions& expressions, ExprId expr, const State& state);
bool holds(const System& system, ExprId condition, const State& state);
/// Whether the step's own condition holds. Its kind may still keep it from being taken.
bool guard_holds(const System& system, const Step& step, const State& state);
State successor(const System& system, const Step& step, const State& state);

}  // namespace unwedge
