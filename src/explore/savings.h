#pragma once

// Measures of a space, from an even sample of its states. The sample depends only on ids, so they are the
// same at any thread count.

#include <string>
#include <vector>

#include "explore/state_space.h"

namespace unwedge {

/// Of the moves in the expanded states, the share that partial order leaves out.
double share_left_out(const StateSpace& space);

/// The logarithm, to base 10, of about how many states the stored ones stand for by symmetry.
double log_states_represented(const StateSpace& space);

/// A component of the file, or an array of them, and how much it varies.
struct Multiplier {
  std::string name;
  std::size_t instances = 1;
  std::size_t states_each = 1;  ///< The most that the sample shows of one instance.
};

/// The largest first, by the product over the instances.
std::vector<Multiplier> find_multipliers(const StateSpace& space);

}  // namespace unwedge
