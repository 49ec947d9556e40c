#pragma once

// Weak fairness as a question of reachability, after Biere, Artho and Schuppan. The system gains a step that
// saves the state, and a flag for each actor that has since taken a turn or been disabled. It has a fair loop
// that misses the property exactly if it can come back to the saved state with every flag set.

#include <vector>

#include "system/finding.h"

namespace unwedge::smt {

struct Lasso {
  System system;  ///< The original's variables and steps keep their ids.
  StepId save;    ///< This and all later steps are new.
  ExprId is_looping;
  ExprId is_closed;
};

/// The own steps of each process, and each free-standing one by itself.
std::vector<std::vector<StepId>> actors_of(const System& system);

/// An actor with only a timeout to take counts as disabled, which can only add loops.
Lasso lasso_for(const System& original, const Property& property);

}  // namespace unwedge::smt
