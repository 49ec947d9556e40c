#include <nlohmann/json.hpp>

#include "commands/graph/result.h"
#include "report/formats/json.h"

namespace unwedge::report {
namespace {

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

}  // namespace

Json json_of(const DependencyGraph& graph) {
  Json json;
  json["schema"] = kSchema;
  json["components"] = Json::array();
  json["dependencies"] = Json::array();
  for (const DependencyGraph::Component& component : graph.components) {
    json["components"].push_back(
        {{"name", component.name}, {"type", component.type}, {"count", component.count}});
  }
  for (const DependencyGraph::Dependency& dependency : graph.dependencies) {
    const bool is_need = dependency.kind == DependencyGraph::Dependency::Kind::Needs;
    for (const auto& [step, condition] : dependency.reasons) {
      json["dependencies"].push_back({{"from", graph.components[dependency.from].name},
                                      {"to", graph.components[dependency.to].name},
                                      {"kind", is_need ? "needs" : "writes"},
                                      {"step", step},
                                      {"condition", is_need ? Json(condition) : Json()}});
    }
  }
  json["teardown"] = graph.teardown ? teardown_json(*graph.teardown) : Json();
  return json;
}

}  // namespace unwedge::report
