#pragma once

#include <string>

#include "commands/simulate/result.h"
#include "report/json.h"

namespace unwedge::report {

std::string simulation_text(const SimulationReport& report);
std::string simulation_markdown(const SimulationReport& report);
/// One page, with no script and no other file.
std::string simulation_html(const SimulationReport& report);
std::string simulation_json(const SimulationReport& report);
Json json_of(const SimulationReport& report);

}  // namespace unwedge::report
