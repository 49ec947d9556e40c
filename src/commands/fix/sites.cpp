#include "commands/fix/sites.h"

#include <algorithm>
#include <map>

namespace unwedge::fix {
namespace {

bool is_patchable(const System& system, InstanceId instance) {
  for (; instance != InstanceId(0); instance = system.instances[instance].instance) {
    if (std::ranges::count(system.patchable, instance) > 0) return true;
  }
  return false;
}

}  // namespace

Sites::Sites(const SpecToFix& subject) {
  struct SiteDraft {
    Site site;
    bool is_barred = false;
  };
  const Systems& systems = subject.systems();
  std::vector<SiteDraft> drafts;
  std::map<std::tuple<Pattern, DeclaringScope, bool>, std::size_t> numbers;
  for (const ScenarioId scenario : systems.ids()) {
    const System& system = systems[scenario];
    members_.add(Table<StepId, Member>(system.steps.size()));
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      const auto [name, element] = match_name(step.path);
      const DeclaringScope scope = subject.scope_of(scenario, step);
      const bool is_remedy = step.kind == Step::Kind::Remedy;
      const auto [number, is_new] = numbers.try_emplace({name, scope, is_remedy}, drafts.size());
      if (is_new) {
        drafts.push_back({{name, scope, is_remedy, system.sources->origin(step.span.file), false,
                           Table<ScenarioId, std::vector<StepId>>(systems.size()),
                           Table<ScenarioId, std::size_t>(systems.size())}});
      }
      SiteDraft& draft = drafts[number->second];
      const bool is_allowed =
          system.patchable.empty() ? !scope.scenario : is_patchable(system, step.instance);
      draft.is_barred = draft.is_barred || !is_allowed || step.from_scenario ||
                        !(is_remedy || step.is_own()) || step.role != StepRole::Written;
      draft.site.has_effects = draft.site.has_effects || has_effects(system, step);
      draft.site.steps[scenario].push_back(id);
      draft.site.elements[scenario] = std::max(draft.site.elements[scenario], element + 1);
      members_[scenario][id].element = element;
    }
  }
  for (SiteDraft& draft : drafts) {
    if (draft.is_barred) continue;
    const SiteId id = sites_.add(std::move(draft.site));
    for (const ScenarioId scenario : systems.ids()) {
      for (const StepId step : sites_[id].steps[scenario]) members_[scenario][step].site = id;
    }
  }
}

bool is_private(const Variable& variable) {
  return variable.process || variable.role == Variable::Role::Budget;
}

bool has_effects(const System& system, const Step& step) {
  return std::ranges::any_of(writes_of(step),
                             [&](VariableId id) { return !is_private(system.variables[id]); });
}

}  // namespace unwedge::fix
