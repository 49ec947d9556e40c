#include "commands/fix/judge.h"

#include <algorithm>

#include "commands/compare/work_doubts.h"
#include "commands/fix/tuning.h"
#include "commands/fix/writing.h"
#include "engines/explicit/engine.h"
#include "engines/portfolio.h"

namespace unwedge::fix {
namespace {

/// Searches a changed system in the way that suited the one that was surveyed.
Outcome search_like(const Survey& survey, const System& system, const CheckOptions& options, Budget& budget) {
  if (!survey.is_whole()) {
    return Portfolio(system, {options.engine, options.reduce, options.threads}, budget)
        .check({.needs_fired_steps = true, .on_progress = options.on_progress});
  }
  return outcome_of(
      explore_whole(system, options, budget, false, survey.exploration().reductions() != Reductions()));
}

}  // namespace

Scene study(const Material& material, ScenarioId scenario, const System& system, CheckResult result,
            const CheckOptions& options, Budget& budget) {
  const bool may_be_huge = result.engine == EngineKind::Symbolic || result.engine == EngineKind::Runs;
  Scene scene{scenario, std::make_unique<Survey>(system, options, may_be_huge, budget), std::move(result)};
  if (scene.result.verdict == Verdict::Ok) return scene;
  for (const Finding& finding : scene.survey->findings())
    scene.counterexamples.emplace_back(material, scenario, system, finding);
  return scene;
}

Judge::Judge(const Material& material, const Scenes& baseline, const CheckOptions& options)
    : material_(material), baseline_(baseline), options_(options), required_(material) {
  for (const Scene& scene : baseline) required_.add(*scene.survey, scene.result);
}

Verdict Judge::note_limit(Limit limit) {
  if (limit == Limit::Time || limit == Limit::Interrupt) throw LimitReached(limit);
  limit_ = limit;
  return Verdict::Incomplete;
}

/// A `needs` on a sequence's step reaches its callers too, and one of those may be a scenario's process.
bool Judge::stays_in_bounds(const Systems& systems) const {
  for (const ScenarioId scenario : systems.ids()) {
    const System& old = material_.subject.system(scenario);
    if (systems[scenario].variables.size() != old.variables.size()) return false;
    for (const StepId id : old.steps.ids()) {
      const Step& step = old.steps[id];
      const bool is_changed = systems[scenario].steps[id].guard.size() != step.guard.size();
      if (is_changed && step.kind == Step::Kind::Ordinary && !material_.sites.of(scenario, id).site)
        return false;
    }
  }
  return true;
}

/// The required work goes by a search without durations, in which a step may fire that never does with them.
bool Judge::does_work_in_time(const Scene& before, const System& system, const CheckResult& result) {
  const std::vector<Warning> doubts =
      doubts_about_work({before.survey->system(), before.result}, {system, result}, options_);
  Budget(options_.limits).check_time();
  if (std::ranges::count(doubts, "work-not-checked", &Warning::code) > 0) note_limit(Limit::States);
  return doubts.empty();
}

Trial Judge::search(const Systems& systems, const std::vector<Change>& changes, bool is_wiring) {
  Trial trial{Trial::Outcome::Holds};
  Table<ScenarioId, Activity> activities;
  for (const Scene& scene : baseline_) {
    const System& system = systems[scene.scenario];
    Budget budget(options_.limits);
    const Outcome outcome = search_like(*scene.survey, system, options_, budget);
    effort_ += (outcome.exploration ? outcome.exploration->states() : outcome.work / kWorkPerState) +
               kStatesPerStep * system.steps.size();
    Verdict verdict = outcome.limit ? note_limit(*outcome.limit) : outcome.verdict;
    if (system.timed && verdict != Verdict::Incomplete) {
      CheckOptions quick = options_;
      quick.in_full = false;
      verdict = check(system, quick).verdict;
      if (verdict == Verdict::Incomplete) note_limit(Limit::States);
      Budget(options_.limits).check_time();
    }
    if (verdict == Verdict::Ok) {
      trial.cures_a_scenario = trial.cures_a_scenario || scene.result.verdict != Verdict::Ok;
    } else if (verdict == Verdict::Incomplete && outcome.findings.empty()) {
      return {Trial::Outcome::Undecided};
    } else {
      trial.outcome = Trial::Outcome::Fails;
      if (is_wiring && !outcome.findings.empty())
        trial.counterexamples.emplace_back(material_, scene.scenario, system, outcome.findings.front());
    }
    if (outcome.exploration && outcome.exploration->space() == nullptr) return {Trial::Outcome::Undecided};
    const Activity& now = activities[activities.add(Activity(system, outcome.coverage))];
    for (const Step& step : scene.survey->system().steps) {
      if (step.is_own() && now.fires(step) && !required_.before(scene.scenario).fires(step))
        trial.gets_further = true;
    }
  }
  if (trial.outcome == Trial::Outcome::Holds && !required_.is_done(changes, activities))
    trial.outcome = Trial::Outcome::Shirks;
  return trial;
}

Trial Judge::try_out(const std::vector<Change>& changes) {
  try {
    const Systems systems = material_.subject.lower(material_.subject.parse(wiring_for(material_, changes)));
    return stays_in_bounds(systems) ? search(systems, changes, true) : Trial();
  } catch (const InputError&) {
    return {};
  }
}

std::optional<std::vector<CheckResult>> Judge::confirm(const std::vector<Change>& changes,
                                                       const Edits& edits) {
  try {
    const syntax::Program program = material_.subject.parse(edits);
    const Systems systems = material_.subject.lower(program);
    if (search(systems, changes, false).outcome != Trial::Outcome::Holds) return std::nullopt;
    material_.subject.lint(program);
    std::vector<CheckResult> results;
    for (const Scene& scene : baseline_) {
      const System& system = systems[scene.scenario];
      CheckOptions options = options_;
      options.stats = system.timed;
      results.push_back(check(system, options));
      // The search for doubts, such as a pass by luck, must have had its time too.
      Budget(options_.limits).check_time();
      if (results.back().incomplete) note_limit(Limit::States);
      if (results.back().verdict != Verdict::Ok) return std::nullopt;
      if (system.timed && !does_work_in_time(scene, system, results.back())) return std::nullopt;
    }
    return results;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace unwedge::fix
