#include "commands/compare/skipped_work.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engines/portfolio.h"
#include "engines/timed/exploration.h"
#include "system/describe.h"

namespace unwedge {
namespace {

/// What a search saw, by name.
struct Activity {
  std::set<std::string> fired;
  std::set<std::string> ever_false;
  bool is_complete = false;
};

Activity survey_in_time(const System& system, const CheckOptions& options) {
  Budget budget(options.limits);
  const timed::TimedExploration exploration(system, {.keep_going = true, .on_progress = options.on_progress},
                                            budget);
  Activity activity{.is_complete = !exploration.limit()};
  const Table<StepId, bool> fired = exploration.fired();
  for (const StepId id : system.steps.ids()) {
    if (fired[id]) activity.fired.insert(system.steps[id].name);
  }
  for (const PropertyId id : system.properties.ids()) {
    if (exploration.first_where(id, false)) activity.ever_false.insert(system.properties[id].name);
  }
  return activity;
}

/// Unlike a check, this goes on past a violation.
Activity survey(const System& system, const CheckOptions& options) {
  if (system.timed) return survey_in_time(system, options);
  Budget budget(options.limits);
  const Coverage coverage =
      cover(system, {options.engine, options.reduce, options.threads}, options.on_progress, budget);
  Activity activity{.is_complete = coverage.is_exhaustive};
  for (const StepId id : coverage.fired.ids()) {
    if (coverage.fired[id]) activity.fired.insert(system.steps[id].name);
  }
  for (const PropertyId id : coverage.truths.ids()) {
    if (coverage.truths[id].can_break) activity.ever_false.insert(system.properties[id].name);
  }
  return activity;
}

class Inquiry {
 public:
  Inquiry(const Checked& baseline, const Checked& proposal, const CheckOptions& options)
      : baseline_(baseline), proposal_(proposal), options_(options) {
    const std::vector<std::string>& unfired = proposal.result.stats->unfired_steps;
    const std::set<std::string_view> silent(unfired.begin(), unfired.end());
    for (const Step& step : proposal.system.steps) {
      steps_now_.emplace(step.name, &step);
      if (!step.is_explored() || silent.contains(step.name)) continue;
      firing_.insert(step.name);
      firing_.insert(without_indexes(step.name));
    }
  }

  std::vector<Warning> run() {
    doubt_goals();
    doubt_triggers();
    doubt_faults();
    doubt_hung_work();
    if (before_ && !before_->is_complete) limit_met_ = true;
    if (limit_met_) {
      doubts_.push_back(
          {"work-not-checked", "A limit ended the check of whether the proposal still does the work."});
    }
    return std::move(doubts_);
  }

 private:
  /// This takes another search, which a proposal that raises no question is spared.
  const Activity& before() {
    if (!before_) before_ = survey(baseline_.system, options_);
    return *before_;
  }

  /// An element that a smaller fleet lacks is stood for by the others.
  bool fires_now(const std::string& name) const {
    return firing_.contains(steps_now_.contains(name) ? name : without_indexes(name));
  }

  Location place_of(const Step& old_step) const {
    const auto now = steps_now_.find(old_step.name);
    return now != steps_now_.end() ? proposal_.system.sources->locate(now->second->span)
                                   : baseline_.system.sources->locate(old_step.span);
  }

  std::string fate_of(const std::string& name) const {
    return steps_now_.contains(name) ? "never fires in the proposal" : "is gone from the proposal";
  }

  static std::vector<std::string> writers_of(const System& system, const Property& goal) {
    const std::vector<VariableId> read = system.expressions.variables_in({goal.condition});
    const auto is_read = [&](VariableId variable) { return std::ranges::binary_search(read, variable); };
    std::vector<std::string> writers;
    for (const Step& step : system.steps) {
      if (step.is_own() && std::ranges::any_of(writes_of(step), is_read)) writers.push_back(step.name);
    }
    return writers;
  }

  void doubt_goals() {
    // A goal whose variables nothing writes is `ok` only by being true all along, so it has this warning too.
    if (std::ranges::count(proposal_.result.warnings, "goal-never-false", &Warning::code) == 0) return;
    const System& system = proposal_.system;
    const Activity now = survey(system, options_);
    limit_met_ = !now.is_complete;
    for (const Property& goal : system.properties) {
      const auto old_goal = std::ranges::find(baseline_.system.properties, goal.name, &Property::name);
      if (limit_met_ || now.ever_false.contains(goal.name) || old_goal == baseline_.system.properties.end() ||
          (goal.kind != Property::Kind::Goal && goal.kind != Property::Kind::Recurring)) {
        continue;
      }
      const bool is_idle =
          std::ranges::none_of(writers_of(system, goal), [&](const auto& name) { return fires_now(name); });
      const auto fired_before = [&](const std::string& name) { return before().fired.contains(name); };
      if (before().ever_false.contains(goal.name)) {
        doubts_.push_back(
            {"goal-never-false",
             fmt::format("{} could be false in the baseline, and is never false in the proposal{}.",
                         goal.name, is_idle ? ": no step that writes its variables fires" : ""),
             system.sources->locate(goal.span)});
      } else if (is_idle && std::ranges::any_of(writers_of(baseline_.system, *old_goal), fired_before)) {
        doubts_.push_back({"goal-never-written",
                           fmt::format("No step that writes the variables of {} fires any more.", goal.name),
                           system.sources->locate(goal.span)});
      }
    }
  }

  void doubt_triggers() {
    std::set<std::string_view> seen;
    for (const Step& step : baseline_.system.steps) {
      if (!step.from_scenario || step.kind != Step::Kind::Ordinary || !seen.insert(step.name).second)
        continue;
      if (fires_now(step.name) || !before().fired.contains(step.name)) continue;
      doubts_.push_back({"step-never-fired",
                         fmt::format("The scenario's step {} fired in the baseline, and {}.", step.name,
                                     fate_of(step.name)),
                         place_of(step)});
    }
  }

  void doubt_faults() {
    const System& system = proposal_.system;
    for (const FaultBudget& allowance : system.fault_budgets) {
      const auto fires = [&](StepId id) { return fires_now(system.steps[id].name); };
      const auto fired = [&](StepId id) { return before().fired.contains(system.steps[id].name); };
      if (allowance.max == 0 || std::ranges::any_of(allowance.faults, fires) ||
          std::ranges::none_of(allowance.faults, fired)) {
        continue;
      }
      doubts_.push_back({"fault-never-fired",
                         fmt::format("The fault {} fired in the baseline, and never fires in the proposal.",
                                     allowance.name),
                         system.sources->locate(allowance.span)});
    }
  }

  void doubt_hung_work() {
    std::set<std::string_view> seen;
    for (const Explanation& finding : baseline_.result.findings) {
      const Step* step = hung_work(baseline_.system, finding);
      if (step == nullptr || fires_now(step->name) || !seen.insert(step->name).second) continue;
      doubts_.push_back(
          {"work-never-done",
           fmt::format("{}, the work that hung in the baseline, {}.", step->name, fate_of(step->name)),
           place_of(*step)});
    }
  }

  const Checked& baseline_;
  const Checked& proposal_;
  const CheckOptions& options_;
  std::map<std::string_view, const Step*> steps_now_;
  std::set<std::string> firing_;
  std::optional<Activity> before_;
  bool limit_met_ = false;
  std::vector<Warning> doubts_;
};

}  // namespace

const Step* hung_work(const System& system, const Explanation& finding) {
  const std::vector<Wait>& chain = finding.lead_in.empty() ? finding.cycle : finding.lead_in;
  if (chain.empty()) return nullptr;
  // The head may only clear the way for the work, and a fix may clear it by other means.
  const std::string& work = chain.front().then.empty() ? chain.front().name : chain.front().then.back();
  const auto step = std::ranges::find(system.steps, work, &Step::name);
  return step != system.steps.end() && step->kind == Step::Kind::Ordinary ? &*step : nullptr;
}

std::vector<Warning> skipped_work(const Checked& baseline, const Checked& proposal,
                                  const CheckOptions& options) {
  return Inquiry(baseline, proposal, options).run();
}

}  // namespace unwedge
