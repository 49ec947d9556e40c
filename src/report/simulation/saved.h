#pragma once

#include "report/json.h"
#include "report/simulation/simulation.h"

namespace unwedge::report {

/// The report in full, for a shard to carry.
Json saved_form(const SimulationReport& report);
/// Throws the JSON library's exceptions.
SimulationReport restored_simulation(const Json& saved);

}  // namespace unwedge::report
