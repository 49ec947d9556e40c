#pragma once

#include <string>

#include "commands/simulate/result.h"

namespace unwedge::report {

bool is_sweep(const SimulatedScenario& study);
std::string replay_command(const SimulationReport& report, const SimulatedScenario& study,
                           const ExampleRun& example);
/// The text report of its finding, without the title. Empty if it has none.
std::string finding_text(const ExampleRun& example);

}  // namespace unwedge::report
