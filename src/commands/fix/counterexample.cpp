#include "commands/fix/counterexample.h"

#include <algorithm>

#include "system/positions.h"
#include "system/search_tree.h"

namespace unwedge::fix {
namespace {

constexpr std::size_t kMostSampled = 96;

}  // namespace

Counterexample::Counterexample(const ChangeCatalog& catalog, ScenarioId scenario, const System& system,
                               const Finding& finding)
    : catalog_(&catalog), scenario_(scenario), has_path_(finding.path.has_value()) {
  if (!has_path_) return;
  State state = finding.path->start;
  const auto follow = [&](const std::vector<StepId>& steps, bool is_loop) {
    for (const StepId id : steps) {
      if (is_loop || system.steps[id].kind == Step::Kind::Timeout) stalls_.push_back(state);
      moments_.push_back({state, original_of(system, id)});
      state = successor(system, system.steps[id], state);
    }
  };
  follow(finding.path->steps, false);
  follow(finding.loop, true);
  if (finding.failing_step) moments_.push_back({state, original_of(system, *finding.failing_step)});
  // Blocking a step inside a deadlock leaves a smaller deadlock. Inside a livelock, it may leave a good end.
  if (finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock)
    sample_end(system, state, finding.verdict == Verdict::Livelock);
}

void Counterexample::sample_end(const System& system, const State& entry, bool with_steps) {
  SearchTree<> end;
  end.add(entry);
  for (std::size_t at = 0; at < std::min(end.size(), kMostSampled); ++at) {
    if (end.size() < kMostSampled) end.expand(system, at, &Step::is_own);
    stalls_.push_back(end[at]);
    for (const StepId id : system.steps.ids()) {
      if (with_steps && system.steps[id].is_own() && is_enabled(system, system.steps[id], end[at]))
        moments_.push_back({end[at], original_of(system, id)});
    }
  }
}

std::optional<StepId> Counterexample::original_of(const System& system, StepId step) const {
  const System& original = catalog_->subject.system(scenario_);
  if (step.index < original.steps.size()) return step;
  const Step& added = system.steps[step];
  for (const StepId id : original.steps.ids()) {
    const Step& other = original.steps[id];
    const bool is_origin = other.kind == Step::Kind::Remedy
                               ? other.name == added.name
                               : added.process && other.process == added.process &&
                                     position_before(original, other) == position_before(system, added);
    if (is_origin) return id;
  }
  return std::nullopt;
}

bool Counterexample::condition_holds(const Change& change, StepId step, const State& state) const {
  return !change.condition || catalog_->conditions.holds(*change.condition, scenario_,
                                                         catalog_->sites.of(scenario_, step).element, state);
}

bool Counterexample::visits(const Change& change, SiteId site) const {
  const System& system = catalog_->subject.system(scenario_);
  return std::ranges::any_of(catalog_->sites[site].steps[scenario_], [&](StepId id) {
    const Step& step = system.steps[id];
    const VariableId position = system.processes[*step.process].position;
    const auto is_there = [&](const State& state) {
      return state[position] == position_before(system, step) && condition_holds(change, id, state);
    };
    const auto leaves = [&](const StateAndStep& moment) {
      return moment.step && system.steps[*moment.step].process == step.process &&
             ((change.is_move() && moment.step == id) || is_there(moment.state));
    };
    return std::ranges::any_of(moments_, leaves) || std::ranges::any_of(stalls_, is_there);
  });
}

bool Counterexample::stalls_with_guard_true(const Change& change, bool condition) const {
  const System& system = catalog_->subject.system(scenario_);
  for (const StepId id : catalog_->sites[change.site()].steps[scenario_]) {
    for (const State& state : stalls_) {
      try {
        if (condition_holds(change, id, state) == condition && guard_holds(system, system.steps[id], state))
          return true;
      } catch (const EvaluationError&) {
        // No search has tried a remedy's guard. One that fails here could not be automated.
        break;
      }
    }
  }
  return false;
}

bool Counterexample::is_disturbed_by(const Change& change) const {
  if (catalog_->sites[change.site()].steps[scenario_].empty()) return false;
  // With no path, something is unreachable, and only what adds behaviour can help.
  if (!has_path_) return change.kind != Change::Kind::Needs;
  if (change.kind == Change::Kind::Automate) return stalls_with_guard_true(change, true);
  if (change.kind == Change::Kind::Skip) return visits(change, change.site());
  if (change.is_move()) return visits(change, change.site()) || visits(change, change.sites.back());
  return std::ranges::any_of(moments_, [&](const StateAndStep& moment) {
    return moment.step && catalog_->sites.of(scenario_, *moment.step).site == change.site() &&
           !condition_holds(change, *moment.step, moment.state);
  });
}

bool Counterexample::depends_on(const Change& change) const {
  if (!has_path_) return change.kind != Change::Kind::Automate;
  if (change.kind == Change::Kind::Needs) return stalls_with_guard_true(change, false);
  const auto performs_it = [&](const StateAndStep& moment) {
    return moment.step && catalog_->sites.of(scenario_, *moment.step).site == change.site();
  };
  return is_disturbed_by(change) ||
         (change.kind == Change::Kind::Automate && std::ranges::any_of(moments_, performs_it));
}

}  // namespace unwedge::fix
