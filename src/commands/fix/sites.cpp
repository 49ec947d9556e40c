#include "commands/fix/sites.h"

#include <algorithm>
#include <map>

#include "language/library.h"

namespace unwedge::fix {
namespace {

bool is_patchable(const System& system, InstanceId instance) {
  for (; instance != InstanceId(0); instance = system.instances[instance].instance) {
    if (std::ranges::count(system.patchable, instance) > 0) return true;
  }
  return false;
}

Site::Author author_of(const System& system, const Step& step) {
  const auto path = library_path(system.sources->path(step.span.file));
  if (!path) return Site::Author::User;
  const bool is_platform =
      path->find("kubernetes/") != std::string::npos || path->find("linux/") != std::string::npos;
  return is_platform ? Site::Author::Platform : Site::Author::Operator;
}

/// A test, a `requeue`, a reconciler's wake and a cache's sync are not steps that someone wrote.
bool is_written(const System& system, const Step& step, const Pattern& name) {
  const std::string_view word = system.sources->text(step.span);
  return step.kind != Step::Kind::Branch && word != "requeue" &&
         (step.kind == Step::Kind::Remedy || name.rest.substr(name.rest.rfind('.') + 1) == word);
}

}  // namespace

Sites::Sites(const Subject& subject) {
  struct Draft {
    Site site;
    bool is_barred = false;
  };
  const Systems& systems = subject.systems();
  std::vector<Draft> drafts;
  std::map<std::tuple<Pattern, Home, bool>, std::size_t> numbers;
  for (const ScenarioId scenario : systems.ids()) {
    const System& system = systems[scenario];
    members_.add(Table<StepId, Member>(system.steps.size()));
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      const auto [name, element] = match_name(step.name);
      const Home home = subject.home_of(scenario, step);
      const bool is_remedy = step.kind == Step::Kind::Remedy;
      const auto [number, is_new] = numbers.try_emplace({name, home, is_remedy}, drafts.size());
      if (is_new) {
        drafts.push_back({{name, home, is_remedy, author_of(system, step), false,
                           Table<ScenarioId, std::vector<StepId>>(systems.size()),
                           Table<ScenarioId, std::size_t>(systems.size())}});
      }
      Draft& draft = drafts[number->second];
      const bool is_allowed = system.patchable.empty() ? !home.scenario : is_patchable(system, step.instance);
      draft.is_barred = draft.is_barred || !is_allowed || step.from_scenario ||
                        !(is_remedy || step.is_own()) || !is_written(system, step, name);
      draft.site.has_effects = draft.site.has_effects || has_effects(system, step);
      draft.site.steps[scenario].push_back(id);
      draft.site.elements[scenario] = std::max(draft.site.elements[scenario], element + 1);
      members_[scenario][id].element = element;
    }
  }
  for (Draft& draft : drafts) {
    if (draft.is_barred) continue;
    const SiteId id = sites_.add(std::move(draft.site));
    for (const ScenarioId scenario : systems.ids()) {
      for (const StepId step : sites_[id].steps[scenario]) members_[scenario][step].site = id;
    }
  }
}

bool is_private(const System& system, const Variable& variable) {
  if (variable.role != Variable::Role::Data) {
    return variable.role != Variable::Role::State && variable.role != Variable::Role::Lock;
  }
  // A local and a cache's field both have one more name in their path than the instance's variables do.
  const std::string& owner = system.instances[variable.instance].name;
  const std::size_t dot = variable.name.find('.', owner.empty() ? 0 : owner.size() + 1);
  return dot != std::string::npos &&
         std::ranges::count(system.processes, variable.name.substr(0, dot), &Process::name) > 0;
}

bool has_effects(const System& system, const Step& step) {
  return std::ranges::any_of(writes_of(step),
                             [&](VariableId id) { return !is_private(system, system.variables[id]); });
}

}  // namespace unwedge::fix
