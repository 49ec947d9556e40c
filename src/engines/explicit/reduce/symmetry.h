#pragma once

// Members are interchangeable if rearranging them, and the references to them, turns the system's steps into
// its steps and each property into itself. Then a state and its rearrangement have matching futures, so one
// can stand for the other, ends included. Names only suggest which members to try. What decides is a
// comparison of the flat system with its renamed self, for a swap and a rotation, which between them
// give every rearrangement.

#include <string>
#include <utility>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/reduce/group.h"
#include "system/system.h"

namespace unwedge {

struct Symmetry {
  /// Where two neighbouring members are equal, a step of the second leads where one of the first does.
  struct Twin {
    StepId step;
    StepId instead;
    ExprId when;
  };

  std::vector<Group> groups;  ///< Inner ones first.
  std::vector<Twin> twins;    ///< Later members first.
  /// Pairs of steps that a rearrangement turns into each other.
  std::vector<std::pair<StepId, StepId>> alike_steps;
  /// What looked interchangeable and is not, and why.
  std::vector<std::string> refusals;
};

/// It adds the twins' conditions to the system's expressions.
Symmetry find_symmetry(System& system, const Budget& budget);
/// The same without the twins, which take most of the time.
Symmetry find_groups(System system, const Budget& budget);

}  // namespace unwedge
