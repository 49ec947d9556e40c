#include "commands/conform/retell.h"

namespace unwedge::conform {

LogEvent retell(const kubernetes::audit::Request& request) {
  return {.line = request.line,
          .time = kubernetes::audit::time_text(request.finished),
          .user = request.user,
          .verb = request.verb,
          .resource = request.resource,
          .subresource = request.subresource,
          .in_namespace = request.in_namespace,
          .name = request.name,
          .code = request.code};
}

LogEvent retell(const System& system, const Event& event, const Picture& before) {
  if (event.seen == nullptr) {
    return {.line = event.follows->request.line,
            .time = kubernetes::audit::time_text(event.follows->request.finished),
            .silence = std::chrono::floor<std::chrono::milliseconds>(event.silence)};
  }
  LogEvent told = retell(event.seen->request);
  told.instance = system.instances[system.audit->objects[event.seen->object].instance].name;
  told.changes = differences(system, before, picture_after(*system.audit, before, *event.seen));
  for (const std::size_t index : event.seen->answers) {
    if (const auto refused = system.audit->answers[index].refused)
      told.holds_back = system.steps[*refused].name;
  }
  return told;
}

std::vector<LogEvent> retell(const Moves& moves, const std::vector<Visit>& way) {
  std::vector<LogEvent> events;
  Picture picture = moves.picture(way.front().place);
  const Event* last = nullptr;
  for (const Visit& visit : way) {
    if (visit.event == nullptr) continue;
    if (visit.event != std::exchange(last, visit.event)) {
      events.push_back(retell(moves.system(), *last, picture));
      if (last->seen != nullptr) picture = picture_after(moves.view(), picture, *last->seen);
    }
    if (visit.step) events.back().steps.push_back(moves.system().steps[*visit.step].name);
  }
  return events;
}

Path path_along(const Moves& moves, const std::vector<Visit>& way) {
  Path path{moves.state(way.front().place)};
  for (const Visit& visit : way) {
    if (visit.step) path.steps.push_back(*visit.step);
  }
  return path;
}

}  // namespace unwedge::conform
