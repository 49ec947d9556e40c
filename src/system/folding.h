#pragma once

// Drops the variables that never change, and the steps that are never enabled. Every id is kept.
//
// Why nothing is lost: possible_values.h lists at least the values of every reachable state. So an expression
// with one possible value has that value wherever it is evaluated, and a step whose condition cannot be true
// is enabled nowhere. The reachable states and their edges are exactly what they were. Whatever might fail to
// evaluate stays as it is, so that `invalid` is not hidden.

#include <cstddef>

#include "system/possible_values.h"
#include "system/system.h"

namespace unwedge {

struct Folded {
  std::size_t constants = 0;   ///< Their ranges shrink to one value.
  std::size_t dead_steps = 0;  ///< They become dormant faults.
};

/// `possible` must be of this system, with every explored step taking part. The result holds for the starts
/// that it was given, and no others.
Folded fold_constants(System& system, const PossibleValues& possible);

}  // namespace unwedge
