#include "commands/check/outline.h"

#include <set>

#include "base/phrases.h"

namespace unwedge {

ModelOutline outline_of(const System& system) {
  const Sources& sources = *system.sources;
  std::set<InstanceId> from_library;
  for (const Step& step : system.steps) {
    if (sources.is_built_in(step.span.file)) from_library.insert(step.instance);
  }
  std::set<std::string> components;
  for (const InstanceId id : from_library) {
    const Instance& instance = system.instances[id];
    if (!instance.component.empty() && !sources.is_built_in(instance.span.file))
      components.insert(instance.component);
  }
  ModelOutline outline{system.sources, {components.begin(), components.end()}};
  for (const Expectation& expectation : system.expectations) {
    if (expectation.verdict != Verdict::Ok || expectation.timed || expectation.settings.empty()) continue;
    std::vector<std::string> settings;
    settings.reserve(expectation.settings.size());
    for (const Setting& setting : expectation.settings)
      settings.push_back(setting.name + " = " + setting.value);
    outline.passing_settings.push_back(listed(settings));
  }
  return outline;
}

}  // namespace unwedge
