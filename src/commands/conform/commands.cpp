#include "commands/conform/commands.h"

#include <algorithm>
#include <map>

namespace unwedge::conform {
namespace {

/// The command is for pasting into a shell, and a log is not to be trusted with that.
bool is_plain_word(std::string_view name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == ':' || letter == '_';
  });
}

}  // namespace

void use_real_names(const System& system, std::span<const kubernetes::audit::Observation> observations,
                    Explanation& finding) {
  std::map<ObjectId, std::pair<std::string, std::string>> names;
  for (const ObjectId id : system.audit->objects.ids()) {
    const AuditedObject& object = system.audit->objects[id];
    names[id] = {object.name, object.in_namespace == "*" ? "" : object.in_namespace};
  }
  for (const kubernetes::audit::Observation& seen : observations) {
    if (!seen.is_answer()) names[seen.object] = {seen.request.name, seen.request.in_namespace};
  }

  std::map<std::string, std::string> commands;
  for (const AuditedRemedy& remedy : system.audit->remedies) {
    std::string command;
    for (const auto& [text, object] : remedy.command) {
      const auto [name, in_namespace] = object ? names[*object] : std::pair(text, std::string());
      const bool is_real = object && is_plain_word(name) && is_plain_word(in_namespace);
      command += is_real ? name : text;
      if (is_real && !in_namespace.empty() && command.starts_with("kubectl "))
        command += " -n " + in_namespace;
    }
    commands[system.steps[remedy.step].name] = command;
  }
  for (Workaround& workaround : finding.workarounds) {
    for (StepRef& remedy : workaround.remedies) {
      if (const auto found = commands.find(remedy.name); found != commands.end())
        remedy.description = found->second;
    }
  }
}

}  // namespace unwedge::conform
