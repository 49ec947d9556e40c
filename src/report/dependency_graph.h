#pragma once

#include <string>
#include <string_view>

#include "commands/graph/result.h"

namespace unwedge::report {

/// The formats are mermaid, dot, json, and text: the teardown order alone.
std::string render(const DependencyGraph& graph, std::string_view format);

}  // namespace unwedge::report
