#include <fmt/core.h>

#include "base/diagnostic.h"
#include "report/format.h"
#include "report/results/graph.h"

namespace unwedge::report {
namespace {

/// Graphviz reads backslashes and HTML entities even in a quoted label.
std::string dot_label(const std::vector<std::string>& lines) {
  std::string label;
  for (const std::string& line : lines) {
    if (!label.empty()) label += "\\n";
    for (const char letter : printable(line)) {
      if (letter == '"' || letter == '\\') label += '\\';
      label += letter == '&' ? "&amp;" : std::string(1, letter);
    }
  }
  return '"' + label + '"';
}

std::string as_dot(const DependencyGraph& graph) {
  std::string text =
      "digraph dependencies {\n"
      "  rankdir=LR\n"
      "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef2f8\", fontname=Helvetica]\n"
      "  edge [fontname=Helvetica, fontsize=10]\n";
  for (std::size_t index = 0; index < graph.components.size(); ++index) {
    text += fmt::format("  c{} [label={}]\n", index, dot_label(label_of(graph.components[index])));
  }
  for (const DependencyGraph::Dependency& dependency : graph.dependencies) {
    text += fmt::format("  c{} -> c{} [label={}{}]\n", dependency.from, dependency.to,
                        dot_label(label_of(dependency)),
                        dependency.kind == DependencyGraph::Dependency::Kind::Needs
                            ? ""
                            : ", style=dashed, color=gray60, fontcolor=gray45");
  }
  return text + teardown_comment(graph, "  // ") + "}\n";
}

}  // namespace

Writers dot_writers() {
  return {writer<DependencyGraph>(as_dot)};
}

}  // namespace unwedge::report
