#include "explain/explanation.h"

#include "base/phrases.h"

namespace unwedge {

std::string context_text(const Wait& wait) {
  const WaitContext& context = wait.context;
  std::vector<std::string> parts;
  if (context.is_constant) parts.push_back("at " + file_and_line(wait.condition_location));
  if (!context.lock_holders.empty()) parts.push_back("held by " + listed(context.lock_holders));
  if (!context.definition.empty())
    parts.push_back((context.wants_definition_false ? "for !" : "for ") + context.definition);
  if (!context.required_by.empty()) parts.push_back("for " + context.required_by);
  if (!context.restarts.empty()) parts.push_back("to restart " + context.restarts);
  if (!context.next_need.empty()) parts.push_back("and after that for " + context.next_need);
  if (context.destination.empty()) return listed(parts);
  return listed(parts) + (parts.empty() ? "" : "; ") + "on the way to " + context.destination;
}

}  // namespace unwedge
