#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/budget.h"
#include "system/interpreter.h"

namespace unwedge::symbolic {

/// An end with too many states to list, as where every node of a fleet keeps polling. All of it throws
/// LimitReached once it has done `most_work` in all.
class LargeEnd {
 public:
  /// The system must have no faults, and outlive this. `entry` is a state of the end.
  LargeEnd(const System& own_steps, const State& entry, Budget& budget, std::uint64_t most_work);
  ~LargeEnd();

  /// Calls `visit`, until it returns false, with a state for each combination of values that the variables
  /// have in the end. The other variables are as in the entry.
  void project(const std::vector<VariableId>& variables, const std::function<bool(const State&)>& visit);
  /// In declaration order.
  std::vector<StepId> enabled_steps();
  std::vector<StepId> steps_falsifying(ExprId condition);

 private:
  struct Diagrams;

  std::unique_ptr<Diagrams> diagrams_;
};

}  // namespace unwedge::symbolic
