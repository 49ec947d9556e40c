#include "report/results/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/phrases.h"
#include "report/document/mermaid_text.h"
#include "report/document/renderers.h"
#include "report/document/shorten.h"
#include "report/results/documents.h"

namespace unwedge::report {
namespace {

using Lines = std::vector<std::string>;

// A larger label pushes the components of a drawing apart.
constexpr std::size_t kMostLines = 4;
constexpr std::size_t kLongestLine = 48;
/// About a line of them.
constexpr std::size_t kMostNamesInStage = 8;

std::string mermaid_label(const Lines& lines) {
  std::string label;
  for (const std::string& line : lines) label += (label.empty() ? "" : "<br>") + mermaid_text(line);
  return '"' + label + '"';
}

Blocks teardown_blocks(const TeardownOrder& teardown) {
  List list{.marker = teardown.conflict.empty() ? List::Marker::Number : List::Marker::None};
  for (const Lines& stage : teardown.order) list.items.push_back(unwrapped(listed(stage, kMostNamesInStage)));
  for (const TeardownOrder::Constraint& link : teardown.conflict) {
    list.items.push_back(unwrapped(code(link.first) + " before " + code(link.then) + ", since " +
                                   code(link.step) + " needs " + code(link.condition)));
  }
  return {Paragraph{teardown.conflict.empty()
                        ? "Safe teardown order:"
                        : fmt::format("No teardown order is safe. These {} dependencies rule every one out:",
                                      teardown.conflict.size())},
          std::move(list)};
}

/// What the drawing shows, with nothing clipped.
Blocks graph_tables(const DependencyGraph& graph) {
  const auto name = [&](std::size_t index) {
    return graph.components[index].name.empty() ? "top level" : code(graph.components[index].name);
  };
  Table components{.header = {"Component", "Type", "Instances"}, .cut = Table::Cut::Middle};
  for (std::size_t index = 0; index < graph.components.size(); ++index) {
    const DependencyGraph::Component& component = graph.components[index];
    components.rows.push_back(
        {name(index), component.type, component.name.empty() ? "" : with_commas(component.count)});
  }
  Table dependencies{.header = {"From", "To", "Step", "How"}, .cut = Table::Cut::Middle, .prose_columns = 1};
  for (const DependencyGraph::Dependency& dependency : graph.dependencies) {
    const bool is_need = dependency.kind == DependencyGraph::Dependency::Kind::Needs;
    for (const auto& [step, condition] : dependency.reasons) {
      dependencies.rows.push_back({name(dependency.from), name(dependency.to), code(step),
                                   is_need ? "needs " + code(condition) : "writes"});
    }
  }
  return {Section{components.rows.empty() ? "" : "Components", {components}},
          Section{dependencies.rows.empty() ? "" : "Dependencies", {dependencies}}};
}

}  // namespace

Lines label_of(const DependencyGraph::Component& component) {
  if (component.name.empty()) return {"top level"};
  return {component.count > 1 ? fmt::format("{} × {}", component.name, component.count) : component.name,
          component.type};
}

Lines label_of(const DependencyGraph::Dependency& dependency) {
  std::vector<std::pair<std::string, Lines>> by_condition;
  for (const auto& [step, condition] : dependency.reasons) {
    auto same = std::ranges::find(by_condition, condition, [](const auto& entry) { return entry.first; });
    (same != by_condition.end() ? *same : by_condition.emplace_back(condition, Lines()))
        .second.push_back(step);
  }
  Lines lines;
  for (const auto& [condition, steps] : by_condition) {
    lines.push_back(clipped(listed(steps, 2), kLongestLine) +
                    (condition.empty() ? "" : ": " + clipped(condition, kLongestLine)));
  }
  if (lines.size() > kMostLines) {
    const std::size_t left_out = lines.size() - (kMostLines - 1);
    lines.resize(kMostLines - 1);
    lines.push_back(fmt::format("and {} more", left_out));
  }
  return lines;
}

std::string mermaid_flowchart(const DependencyGraph& graph) {
  std::string text = "flowchart LR\n";
  for (std::size_t index = 0; index < graph.components.size(); ++index) {
    text += fmt::format("  c{}[{}]\n", index, mermaid_label(label_of(graph.components[index])));
  }
  for (const DependencyGraph::Dependency& dependency : graph.dependencies) {
    text += fmt::format("  c{} {}|{}| c{}\n", dependency.from,
                        dependency.kind == DependencyGraph::Dependency::Kind::Needs ? "-->" : "-.->",
                        mermaid_label(label_of(dependency)), dependency.to);
  }
  return text;
}

std::string teardown_comment(const DependencyGraph& graph, std::string_view prefix) {
  if (!graph.teardown) return "";
  std::istringstream lines(render_text({.blocks = teardown_blocks(*graph.teardown)}));
  std::string comment;
  for (std::string line; std::getline(lines, line);) comment += fmt::format("{}{}\n", prefix, line);
  return comment;
}

Document document_of(const DependencyGraph& graph) {
  Blocks blocks = graph.teardown
                      ? teardown_blocks(*graph.teardown)
                      : Blocks{Paragraph{prose("No `needs` joins two components, so none sets an order.")}};
  blocks.emplace_back(Figure{.mermaid = mermaid_flowchart(graph)});
  blocks.push_back(page_only(graph_tables(graph)));
  const std::string title = "Components and their dependencies";
  return {title, {Section{on_page(title), std::move(blocks), Section::Frame::Open}}};
}

}  // namespace unwedge::report
