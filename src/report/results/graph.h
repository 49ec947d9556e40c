#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/graph/result.h"

namespace unwedge::report {

// The lines of a label in a drawing.
std::vector<std::string> label_of(const DependencyGraph::Component& component);
/// One for each condition, with the steps that have it. What was wired on by hand comes first.
std::vector<std::string> label_of(const DependencyGraph::Dependency& dependency);

std::string mermaid_flowchart(const DependencyGraph& graph);
/// The teardown order, with `prefix` before each line.
std::string teardown_comment(const DependencyGraph& graph, std::string_view prefix);

}  // namespace unwedge::report
