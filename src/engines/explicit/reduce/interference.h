#pragma once

#include <cstdint>
#include <vector>

#include "base/budget.h"
#include "system/system.h"

namespace unwedge {

/// What steps can do to one another, in any state. A property counts as one more action, which is enabled
/// where the search has to notice something: where an invariant is false, a `reachable` condition is true,
/// or a property cannot be evaluated.
struct Interference {
  using Actions = std::vector<std::uint32_t>;

  struct Atom {
    ExprId condition;
    Actions enablers;  ///< While the condition is false, only these can enable the action or make it fail.
  };

  struct Action {
    std::vector<Atom> atoms;  ///< The action is enabled if all are true.
    /// Those that can be enabled together with it, and can disable it, be disabled by it, or give
    /// another result in the other order.
    Actions conflicts;
    /// It seems to move a variable where it can never come back from. This only guides a choice.
    bool makes_progress = false;
  };

  std::vector<StepId> steps;  ///< The first actions. Timeouts are not among them.
  std::vector<Action> actions;
};

/// It adds the atoms' conditions to the system's expressions.
Interference find_interference(System& system, const Budget& budget);

}  // namespace unwedge
