#pragma once

#include <string>

#include "report/json.h"
#include "report/simulation/simulation.h"

namespace unwedge::report {

std::string simulation_text(const SimulationReport& report);
std::string simulation_markdown(const SimulationReport& report);
/// One page, with no script and no other file.
std::string simulation_html(const SimulationReport& report);
std::string simulation_json(const SimulationReport& report);
Json json_of(const SimulationReport& report);

/// Fills in the example's explanation from a result with one finding.
void attach_finding(const Result& result, Example& example);

}  // namespace unwedge::report
