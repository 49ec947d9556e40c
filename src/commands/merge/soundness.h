#pragma once

#include "commands/simulate/result.h"

namespace unwedge::merge {

/// Holds a report that was read from a file to what the simulator promises, and the formats rely on.
/// Throws std::invalid_argument.
void require_sound(const SimulationReport& report);

}  // namespace unwedge::merge
