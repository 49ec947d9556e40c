#include "report/dependency_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/phrases.h"
#include "report/json.h"
#include "report/mermaid_text.h"
#include "report/phrases.h"
#include "report/shorten.h"

namespace unwedge::report {
namespace {

using Component = DependencyGraph::Component;
using Dependency = DependencyGraph::Dependency;
using Lines = std::vector<std::string>;

constexpr std::size_t kMostLines = 4;
constexpr std::size_t kLongestLine = 48;

Lines label_of(const Component& component) {
  if (component.name.empty()) return {"top level"};
  return {component.count > 1 ? fmt::format("{} × {}", component.name, component.count) : component.name,
          component.type};
}

/// A line for each condition, with the steps that have it. What was wired on by hand comes first.
Lines label_of(const Dependency& dependency) {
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

Lines teardown_lines(const std::optional<TeardownOrder>& teardown) {
  constexpr std::size_t kMostNames = 8;
  if (!teardown) return {};
  Lines lines = {teardown->conflict.empty()
                     ? "Safe teardown order:"
                     : fmt::format("No teardown order is safe. These {} dependencies rule every one out:",
                                   teardown->conflict.size())};
  for (const std::vector<std::string>& stage : teardown->order)
    lines.push_back(fmt::format("{}. {}", lines.size(), listed(stage, kMostNames)));
  for (const TeardownOrder::Constraint& link : teardown->conflict) {
    lines.push_back(
        fmt::format("{} before {}, since {} needs {}", link.first, link.then, link.step, link.condition));
  }
  return lines;
}

std::string teardown_text(const DependencyGraph& graph, std::string_view prefix) {
  std::string text;
  for (const std::string& line : teardown_lines(graph.teardown))
    text += fmt::format("{}{}\n", prefix, printable(line));
  return text;
}

Json teardown_json(const TeardownOrder& teardown) {
  Json json;
  json["order"] = teardown.conflict.empty() ? Json(teardown.order) : Json();
  json["conflict"] = Json::array();
  for (const TeardownOrder::Constraint& link : teardown.conflict) {
    json["conflict"].push_back({{"first", link.first},
                                {"then", link.then},
                                {"step", link.step},
                                {"condition", link.condition},
                                {"file", link.location.file},
                                {"line", link.location.line}});
  }
  return json;
}

std::string mermaid_label(const Lines& lines) {
  std::string label;
  for (const std::string& line : lines) label += (label.empty() ? "" : "<br>") + mermaid_text(line);
  return '"' + label + '"';
}

std::string as_mermaid(const DependencyGraph& graph) {
  std::string text = "flowchart LR\n";
  for (std::size_t index = 0; index < graph.components.size(); ++index) {
    text += fmt::format("  c{}[{}]\n", index, mermaid_label(label_of(graph.components[index])));
  }
  for (const Dependency& dependency : graph.dependencies) {
    text += fmt::format("  c{} {}|{}| c{}\n", dependency.from,
                        dependency.kind == Dependency::Kind::Needs ? "-->" : "-.->",
                        mermaid_label(label_of(dependency)), dependency.to);
  }
  return text + teardown_text(graph, "  %% ");
}

/// Graphviz reads backslashes and HTML entities even in a quoted label.
std::string dot_label(const Lines& lines) {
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
  for (const Dependency& dependency : graph.dependencies) {
    text += fmt::format(
        "  c{} -> c{} [label={}{}]\n", dependency.from, dependency.to, dot_label(label_of(dependency)),
        dependency.kind == Dependency::Kind::Needs ? "" : ", style=dashed, color=gray60, fontcolor=gray45");
  }
  return text + teardown_text(graph, "  // ") + "}\n";
}

std::string as_json(const DependencyGraph& graph) {
  Json json;
  json["schema"] = kSchema;
  json["components"] = Json::array();
  json["dependencies"] = Json::array();
  for (const Component& component : graph.components) {
    json["components"].push_back(
        {{"name", component.name}, {"type", component.type}, {"count", component.count}});
  }
  for (const Dependency& dependency : graph.dependencies) {
    const bool is_need = dependency.kind == Dependency::Kind::Needs;
    for (const auto& [step, condition] : dependency.reasons) {
      json["dependencies"].push_back({{"from", graph.components[dependency.from].name},
                                      {"to", graph.components[dependency.to].name},
                                      {"kind", is_need ? "needs" : "writes"},
                                      {"step", step},
                                      {"condition", is_need ? Json(condition) : Json()}});
    }
  }
  json["teardown"] = graph.teardown ? teardown_json(*graph.teardown) : Json();
  return dump(json);
}

}  // namespace

std::string render(const DependencyGraph& graph, std::string_view format) {
  if (format == "json") return as_json(graph);
  if (format == "text")
    return graph.teardown ? teardown_text(graph, "")
                          : "No `needs` joins two components, so none sets an order.\n";
  return format == "dot" ? as_dot(graph) : as_mermaid(graph);
}

}  // namespace unwedge::report
