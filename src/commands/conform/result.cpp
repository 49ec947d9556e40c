#include "commands/conform/result.h"

#include <fmt/core.h>

namespace unwedge {

std::string request_text(const LogEvent& event) {
  if (event.node) {
    return fmt::format("call {} of {}{}{}", event.verb, event.resource, event.name.empty() ? "" : " for ",
                       event.name);
  }
  std::string text = fmt::format("{} {}", event.verb, event.resource);
  if (!event.subresource.empty()) text += "/" + event.subresource;
  if (!event.name.empty())
    text += fmt::format(" {}{}{}", event.in_namespace, event.in_namespace.empty() ? "" : "/", event.name);
  return event.code < 300 ? text : fmt::format("{}, refused with {}", text, event.code);
}

}  // namespace unwedge
