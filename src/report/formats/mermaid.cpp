#include "report/format.h"
#include "report/results/graph.h"

namespace unwedge::report {
namespace {

std::string as_mermaid(const DependencyGraph& graph) {
  return mermaid_flowchart(graph) + teardown_comment(graph, "  %% ");
}

}  // namespace

Writers mermaid_writers() {
  return {writer<DependencyGraph>(as_mermaid)};
}

}  // namespace unwedge::report
