#pragma once

#include "commands/simulate/result.h"
#include "report/json.h"

namespace unwedge::report {

/// The report in full, for a shard to carry.
Json saved_form(const SimulationReport& report);

// These throw the JSON library's exceptions, and std::invalid_argument.
SimulationReport restored_simulation(const Json& saved);
std::uint64_t restored_count(const Json& saved);

}  // namespace unwedge::report
