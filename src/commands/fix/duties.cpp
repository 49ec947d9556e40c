#include "commands/fix/duties.h"

#include <algorithm>

#include "commands/compare/skipped_work.h"
#include "engines/explicit/engine.h"

namespace unwedge::fix {

Activity::Activity(const Survey& survey)
    : Activity(survey.system(), outcome_of(survey.exploration()).coverage) {}

Activity::Activity(const System& system, const Coverage& coverage) {
  for (const StepId id : coverage.fired.ids()) {
    const Step& step = system.steps[id];
    if (coverage.fired[id] && step.is_explored()) (step.is_own() ? steps : faults).insert(step.name);
  }
  for (const PropertyId id : coverage.truths.ids()) {
    const Property& property = system.properties[id];
    const bool is_goal = property.kind == Property::Kind::Goal || property.kind == Property::Kind::Recurring;
    if (is_goal && coverage.truths[id].can_break) unmet_goals.insert(property.name);
  }
}

void Duties::add(const Survey& survey, const CheckResult& result) {
  const System& system = survey.system();
  Activity& kept = kept_[kept_.add(Activity(survey))];
  fired_.insert(kept.steps.begin(), kept.steps.end());
  std::set<std::string> triggers;
  for (const Step& step : system.steps) {
    if (step.from_scenario && step.kind == Step::Kind::Ordinary && kept.steps.contains(step.name))
      triggers.insert(step.name);
  }
  kept.steps = std::move(triggers);

  for (const StepId id : survey.routine_steps()) routine_.insert(system.steps[id].name);
  for (const StepId id : survey.productive_steps()) {
    if (has_effects(system, system.steps[id])) work_.insert(system.steps[id].name);
  }
  for (const Explanation& finding : result.findings) {
    if (const Step* hung = hung_work(system, finding)) work_.insert(hung->name);
  }
}

bool Duties::is_among(SiteId site, const std::set<std::string>& steps) const {
  return std::ranges::any_of(kept_.ids(), [&](ScenarioId scenario) {
    return std::ranges::any_of(material_.sites[site].steps[scenario], [&](StepId id) {
      return steps.contains(material_.subject.system(scenario).steps[id].name);
    });
  });
}

bool Duties::spares_its_steps(const Change& change, const std::set<std::string>& firing) const {
  bool follows_effects = false;
  for (const SiteId site : change.sites) {
    const bool has_effects = material_.sites[site].has_effects;
    // What only a fault led to, and what then never ended well, is part of the hang. A wait goes with the
    // step that it waits on.
    const bool may_stop = has_effects ? is_among(site, fired_) && !is_among(site, routine_)
                                      : follows_effects && !change.is_move();
    if (!may_stop && !is_among(site, firing)) return false;
    follows_effects = follows_effects || has_effects;
  }
  return true;
}

bool Duties::are_done(const std::vector<Change>& changes,
                      const Table<ScenarioId, Activity>& activities) const {
  std::set<std::string> firing;
  for (const ScenarioId scenario : kept_.ids()) {
    const Activity& now = activities[scenario];
    const Activity& kept = kept_[scenario];
    if (!std::ranges::includes(now.steps, kept.steps) || !std::ranges::includes(now.faults, kept.faults) ||
        !std::ranges::includes(now.unmet_goals, kept.unmet_goals))
      return false;
    firing.insert(now.steps.begin(), now.steps.end());
  }
  return std::ranges::includes(firing, work_) &&
         std::ranges::all_of(changes, [&](const Change& change) { return spares_its_steps(change, firing); });
}

}  // namespace unwedge::fix
