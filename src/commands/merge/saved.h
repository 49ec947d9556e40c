#pragma once

#include <cstdint>
#include <string>

#include "base/json.h"
#include "commands/simulate/result.h"

namespace unwedge::merge {

/// The report in full, for a shard to carry. Of a finding, only `saved_finding` goes in.
Json saved_form(const SimulationReport& report);
/// Broken UTF-8 in the user's text is replaced.
std::string one_line(const Json& json);

// These throw the JSON library's exceptions, and std::invalid_argument.
SimulationReport restored_simulation(const Json& saved);
std::uint64_t restored_count(const Json& saved);
int restored_int(const Json& saved);

}  // namespace unwedge::merge
