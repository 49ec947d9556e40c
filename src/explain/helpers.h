#pragma once

#include <vector>

#include "explain/region.h"
#include "explain/writes.h"

namespace unwedge {

/// An assignment that would bring a false condition nearer to being true.
struct Helper {
  const Write* write = nullptr;
  /// What must hold for that: the step's guard, the `if`s around the assignment, and the right value for it
  /// to copy. Conditions that other helpers would bring about on the way are left out.
  std::vector<Conjunct> requirements;
  std::vector<StepId> then;  ///< The further steps that it would take to make the condition true.
  bool starts_here = true;   ///< No other helper has to go first.
};

/// The system's own assignments that could help to make `condition` true from within `region`.
///
/// For a condition on one small variable, they are those on a way from the values that it has to a value
/// that would do, in the diagram of that variable's moves. That leaves out circles of moves which it can
/// never enter. For any other condition, they are those that would change one of its variables.
std::vector<Helper> find_helpers(const System& system, Writes& writes, Region& region, ExprId condition);

}  // namespace unwedge
