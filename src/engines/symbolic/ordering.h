#pragma once

// The order of the variables decides most of the time. A step costs saturation a pass over every level
// from its top to its bottom, and new nodes from its top down to its lowest write. So the order starts with
// each array element's variables together, and simulated annealing then shortens those two distances.

#include <cstdint>
#include <vector>

#include "engines/symbolic/levels.h"
#include "engines/work.h"
#include "system/system.h"

namespace unwedge::symbolic {

/// The variables that have several values, as declared but with each array element's together.
std::vector<VariableId> order_by_element(const System& system, const Domains& domains);

/// The same variables in a good order, from the bottom up. Each seed gives another, the same on every
/// machine.
std::vector<VariableId> annealed_order(const System& system, const Domains& domains, std::uint64_t seed,
                                       Work& work);

}  // namespace unwedge::symbolic
