#pragma once

// Weak fairness, as explicit/fairness.h defines it, by the fixed point of Emerson and Lei: drop every state
// that cannot reach the unmet property, a move, and for each actor a turn or a pause, without leaving what is
// left. Then every terminal component of what remains is a fair loop, and every fair loop remains.
//
// That is slow on a whole stage, so each round first drops what cycles.h rules out, again and again. In a
// controller that polls, little more than its own position and queue is then left to go round.

#include <optional>

#include "engines/symbolic/cycles.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "engines/symbolic/transitions.h"
#include "system/finding.h"

namespace unwedge::symbolic {

/// A fair loop through a state in which the property is false.
struct FairLoop {
  PropertyId property;
  Path loop;  ///< From that state back to it.
};

/// A fair loop that starves a goal or a `recurring` condition, within a set that own steps cannot leave.
/// `cycles` must hold for that set.
std::optional<FairLoop> find_starving_loop(Encoding& encoding, Cycles& cycles, const Set& closed,
                                           const Set& quiet);

}  // namespace unwedge::symbolic
