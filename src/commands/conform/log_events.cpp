#include "commands/conform/log_events.h"

#include <algorithm>

#include "system/describe.h"

namespace unwedge::conform {
namespace {

/// Of the instances whose bindings fit the call, the one that the step makes it for.
std::string caller(const ObservedGraph& graph, StepId step, const Observation& call) {
  const AuditedWrite& declared =
      graph.view().writes[*std::ranges::find_first_of(call.writes, graph.writes_of(step))];
  return graph.system().instances[graph.view().objects[*declared.object].instance].name;
}

}  // namespace

LogEvent as_logged(const kubernetes::audit::Request& request) {
  return {.line = request.line,
          .time = kubernetes::audit::time_text(request.finished),
          .user = request.user,
          .verb = request.verb,
          .resource = request.resource,
          .subresource = request.subresource,
          .in_namespace = request.in_namespace,
          .name = request.name,
          .code = request.code,
          .node = request.node};
}

LogEvent as_logged(const System& system, const Event& event, const Snapshot& before) {
  if (event.seen == nullptr) {
    return {.line = event.follows->request.line,
            .time = kubernetes::audit::time_text(event.follows->request.finished),
            .silence = std::chrono::floor<std::chrono::milliseconds>(event.silence),
            .node = event.follows->request.node};
  }
  LogEvent reported = as_logged(event.seen->request);
  reported.instance = system.instances[system.audit->objects[event.seen->object].instance].name;
  reported.changes = differences(system, before, snapshot_after(*system.audit, before, *event.seen));
  for (const std::size_t index : event.seen->answers) {
    const AuditedAnswer& answer = system.audit->answers[index];
    if (answer.refused) {
      reported.holds_back = system.steps[*answer.refused].name;
    } else if (answer.via.empty()) {
      reported.shows.push_back(describe_condition(system, system.expressions, answer.condition));
    }
  }
  return reported;
}

std::vector<LogEvent> as_logged(const ObservedGraph& graph, const std::vector<Visit>& way) {
  std::vector<LogEvent> events;
  Snapshot snapshot = graph.snapshot(way.front().node);
  const Event* last = nullptr;
  for (const Visit& visit : way) {
    if (visit.event == nullptr) continue;
    if (visit.event != std::exchange(last, visit.event)) {
      events.push_back(as_logged(graph.system(), *last, snapshot));
      if (last->seen != nullptr) snapshot = snapshot_after(graph.view(), snapshot, *last->seen);
    }
    if (!visit.step) continue;
    events.back().steps.push_back(graph.system().steps[*visit.step].name);
    if (last->seen != nullptr && last->seen->is_call())
      events.back().instance = caller(graph, *visit.step, *last->seen);
  }
  return events;
}

Path path_along(const ObservedGraph& graph, const std::vector<Visit>& way) {
  Path path{graph.state(way.front().node)};
  for (const Visit& visit : way) {
    if (visit.step) path.steps.push_back(*visit.step);
  }
  return path;
}

}  // namespace unwedge::conform
