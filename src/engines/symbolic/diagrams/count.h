#pragma once

#include <string>

#include "engines/symbolic/diagrams/sets.h"

namespace unwedge::symbolic {

/// How many states the set has, in decimal digits.
std::string count_states(const Sets& sets, const Set& set);

}  // namespace unwedge::symbolic
