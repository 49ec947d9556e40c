#pragma once

#include <string>
#include <string_view>

#include "commands/simulate/result.h"

namespace unwedge::report {

/// Renders each example's finding as a shard carries it.
void render_findings(SimulationReport& report);

/// The formats are text, json, markdown (or md) and html.
std::string render(const SimulationReport& report, std::string_view format);

}  // namespace unwedge::report
