#pragma once

// Mermaid source. Each is empty if there is nothing to draw.

#include <cstddef>
#include <string>

#include "report/document/document.h"

namespace unwedge::report {

std::string wait_diagram(const WaitChain& chain, std::size_t most_links);
/// The steps and the loop, numbered as in their table, without the tests of processes.
std::string sequence_diagram(const Trace& trace, std::size_t most_steps);

}  // namespace unwedge::report
