#pragma once

#include <optional>
#include <vector>

#include "system/interpreter.h"

namespace unwedge {

struct Path {
  State start;
  std::vector<StepId> steps;
};

/// What an engine claims to have found. replay.h holds the claim against the interpreter.
struct Finding {
  Verdict verdict = Verdict::Violation;
  std::optional<PropertyId> property;  ///< Absent if a step is what is invalid.
  std::optional<Path> path;            ///< Absent for Unreachable.
  std::optional<StepId> failing_step;  ///< Invalid: the step that cannot be evaluated after the path.
  std::size_t end_size = 0;            ///< Deadlock and Livelock: the states in the end that the path enters.
  std::vector<StepId> loop;            ///< Starvation: what can repeat for ever after the path.
};

}  // namespace unwedge
