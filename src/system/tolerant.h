#pragma once

// The interpreter, for callers that only look around. Reporting what is invalid is the job of an engine, so
// here an expression or a step that cannot be evaluated simply gives nothing.

#include <optional>
#include <vector>

#include "system/interpreter.h"

namespace unwedge {

std::optional<Value> try_evaluate(const Expressions& expressions, ExprId expr, const State& state);
/// True, and without failing.
bool is_true(const Expressions& expressions, ExprId condition, const State& state);
/// The parts of a conjunction that are not true, in order, looking into `def`s.
std::vector<ExprId> false_parts(const Expressions& expressions, ExprId condition, const State& state);
/// Whether the step is explored, and its guard is true. A timeout need not wait for quiet.
bool is_enabled(const System& system, const Step& step, const State& state);
/// Nothing if the step's guard is false, or if it fails.
std::optional<State> try_step(const System& system, StepId step, const State& state);

}  // namespace unwedge
