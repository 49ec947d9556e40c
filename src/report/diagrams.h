#pragma once

// Mermaid source for a finding. Each is empty if there is nothing to draw.

#include <string>

#include "commands/check/result.h"

namespace unwedge::report {

/// The wait cycle, or the chain that leads to a dead end.
std::string wait_diagram(const Explanation& finding, std::size_t most_waits);
/// The trace and what repeats, numbered as in the list of steps, without the tests of processes.
std::string sequence_diagram(const Explanation& finding, std::size_t most_steps);

}  // namespace unwedge::report
