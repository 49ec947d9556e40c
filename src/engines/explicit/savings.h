#pragma once

// Measures of a space, from an even sample of its states. The sample depends only on ids, so they are the
// same at any thread count.

#include <vector>

#include "engines/explicit/state_space.h"
#include "system/interpreter.h"

namespace unwedge {

/// Of the moves in the expanded states, the share that partial order leaves out.
double share_left_out(const StateSpace& state_space);

/// The logarithm, to base 10, of about how many states the stored ones stand for by symmetry.
double log_states_represented(const StateSpace& state_space);

/// An even sample of the stored states.
std::vector<State> sample_states(const StateSpace& state_space, std::size_t most);

}  // namespace unwedge
