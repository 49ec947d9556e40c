#include "commands/compare/work_doubts.h"

#include <fmt/core.h>

#include <algorithm>

#include "commands/compare/skipped_work.h"
#include "engines/portfolio.h"
#include "engines/timed/exploration.h"

namespace unwedge {
namespace {

class WorkReview {
 public:
  WorkReview(const CheckedSystem& baseline, const CheckedSystem& proposal, const CheckOptions& options)
      : baseline_(baseline),
        proposal_(proposal),
        options_(options),
        now_(activity_of_pass(proposal)),
        skipped_(baseline.system, std::bind_front(&WorkReview::before, this), now_) {}

  std::vector<Warning> run() {
    doubt_goals();
    doubt_triggers();
    doubt_faults();
    doubt_hung_work();
    if (limit_met_) {
      doubts_.push_back(
          {"work-not-checked", "A limit ended the check of whether the proposal still does the work."});
    }
    return std::move(doubts_);
  }

 private:
  /// Only which steps fire. The check has not said which properties can be false.
  static FiringCoverage activity_of_pass(const CheckedSystem& pass) {
    const std::vector<std::string>& unfired = pass.result.stats->unfired_steps;
    const std::set<std::string_view> silent(unfired.begin(), unfired.end());
    return {pass.system, [&](StepId id) { return !silent.contains(pass.system.steps[id].name); },
            [](PropertyId) { return true; }};
  }

  /// Unlike a check, this goes on past a violation.
  FiringCoverage search(const System& system) {
    Budget budget(options_.limits);
    if (!system.timed) {
      const Coverage coverage =
          cover(system, {options_.engine, options_.reduce, options_.threads}, options_.on_progress, budget);
      limit_met_ = limit_met_ || !coverage.is_exhaustive;
      return {system, coverage};
    }
    const timed::TimedExploration exploration(
        system, {.keep_going = true, .on_progress = options_.on_progress}, budget);
    limit_met_ = limit_met_ || exploration.limit();
    const Table<StepId, bool> fired = exploration.fired();
    return {system, [&](StepId id) { return fired[id]; },
            [&](PropertyId id) { return exploration.first_where(id, false).has_value(); }};
  }

  /// This takes another search, which a proposal that raises no question is spared.
  const FiringCoverage& before() { return before_ ? *before_ : before_.emplace(search(baseline_.system)); }

  /// `what` has a place for the step's name, and one for what has become of it.
  void doubt_step(const char* code, fmt::format_string<const std::string&, const char*> what,
                  const Step& old) {
    const auto now = std::ranges::find(proposal_.system.steps, old.name, &Step::name);
    const bool is_kept = now != proposal_.system.steps.end();
    doubts_.push_back(
        {code,
         fmt::format(what, old.name, is_kept ? "never fires in the proposal" : "is gone from the proposal"),
         is_kept ? proposal_.system.sources->locate(now->span) : baseline_.system.sources->locate(old.span)});
  }

  static std::vector<const Step*> writers_of(const System& system, const Property& goal) {
    const std::vector<VariableId> read = system.expressions.variables_in({goal.condition});
    const auto is_read = [&](VariableId variable) { return std::ranges::binary_search(read, variable); };
    std::vector<const Step*> writers;
    for (const Step& step : system.steps) {
      if (step.is_own() && std::ranges::any_of(writes_of(step), is_read)) writers.push_back(&step);
    }
    return writers;
  }

  void doubt_goals() {
    // A goal whose variables nothing writes is `ok` only by being true all along, so it has this warning too.
    if (std::ranges::count(proposal_.result.warnings, "goal-never-false", &Warning::code) == 0) return;
    const System& system = proposal_.system;
    const FiringCoverage now = search(system);
    if (limit_met_) return;
    const SkippedWork skipped(baseline_.system, std::bind_front(&WorkReview::before, this), now);
    for (const Property& goal : system.properties) {
      const auto old_goal = std::ranges::find(baseline_.system.properties, goal.name, &Property::name);
      if (now.can_be_false(goal) || old_goal == baseline_.system.properties.end() ||
          (goal.kind != Property::Kind::Goal && goal.kind != Property::Kind::Recurring)) {
        continue;
      }
      const bool is_idle =
          std::ranges::none_of(writers_of(system, goal), [&](const Step* step) { return now_.fires(*step); });
      const auto fired_before = [&](const Step* step) { return before().fires(*step); };
      if (skipped.is_met_all_along(goal)) {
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
    for (const Step* step : skipped_.stopped_triggers())
      doubt_step("step-never-fired", "The scenario's step {} fired in the baseline, and {}.", *step);
  }

  void doubt_faults() {
    const System& system = proposal_.system;
    for (const FaultBudget& allowed : system.fault_budgets) {
      const auto fires = [&](StepId id) { return now_.fires(system.steps[id]); };
      const auto has_stopped = [&](StepId id) { return skipped_.has_stopped(system.steps[id]); };
      if (allowed.max == 0 || std::ranges::any_of(allowed.faults, fires) ||
          std::ranges::none_of(allowed.faults, has_stopped)) {
        continue;
      }
      doubts_.push_back(
          {"fault-never-fired",
           fmt::format("The fault {} fired in the baseline, and never fires in the proposal.", allowed.name),
           system.sources->locate(allowed.span)});
    }
  }

  void doubt_hung_work() {
    std::set<std::string_view> seen;
    for (const Explanation& finding : baseline_.result.findings) {
      const Step* step = hung_work(baseline_.system, finding);
      if (step == nullptr || now_.fires(*step) || !seen.insert(step->name).second) continue;
      doubt_step("work-never-done", "{}, the work that hung in the baseline, {}.", *step);
    }
  }

  const CheckedSystem& baseline_;
  const CheckedSystem& proposal_;
  const CheckOptions& options_;
  FiringCoverage now_;
  SkippedWork skipped_;
  std::optional<FiringCoverage> before_;
  bool limit_met_ = false;
  std::vector<Warning> doubts_;
};

}  // namespace

std::vector<Warning> doubts_about_work(const CheckedSystem& baseline, const CheckedSystem& proposal,
                                       const CheckOptions& options) {
  return WorkReview(baseline, proposal, options).run();
}

}  // namespace unwedge
