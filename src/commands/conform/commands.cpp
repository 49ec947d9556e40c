#include "commands/conform/commands.h"

#include <map>

namespace unwedge::conform {

void use_real_names(const System& system, std::span<const kubernetes::audit::Observation> observations,
                    Explanation& finding) {
  ObjectNames names;
  for (const kubernetes::audit::Observation& seen : observations) {
    if (!seen.is_answer()) names[seen.object] = {seen.request.name, seen.request.in_namespace};
  }

  std::map<std::string, std::string> commands;
  for (const AuditedRemedy& remedy : system.audit->remedies)
    commands[system.steps[remedy.step].name] = command_of(*system.audit, remedy, names);
  for (Workaround& workaround : finding.workarounds) {
    for (StepRef& remedy : workaround.remedies) {
      if (const auto found = commands.find(remedy.name); found != commands.end())
        remedy.description = found->second;
    }
  }
}

}  // namespace unwedge::conform
