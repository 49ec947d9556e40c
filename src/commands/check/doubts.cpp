#include "commands/check/doubts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/phrases.h"
#include "engines/explicit/exploration.h"
#include "engines/follow_ups.h"
#include "engines/timed/luck.h"
#include "system/end_verdict.h"
#include "system/replay.h"

namespace unwedge {
namespace {

using Warnings = std::vector<Warning>;

/// Where the check stored its states, each variant may cost four checks and this many states more. Otherwise
/// all together may cost half a check and this much work.
constexpr std::size_t kLeastStatesForVariant = 50'000;
constexpr std::uint64_t kLeastWorkForVariants = Work::kSecond;

std::vector<std::string> distinct_names(const System& system, const std::vector<StepId>& steps) {
  std::vector<std::string> names;
  for (const StepId id : steps) {
    const Step& step = system.steps[id];
    const std::string name = step.path.text(IndexStyle::Dropped);
    if (step.kind != Step::Kind::Branch && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::string loop_phrase(const System& system, const std::vector<StepId>& steps, const Property& property) {
  const std::vector<std::string> names = distinct_names(system, steps);
  return fmt::format("{} can repeat for ever while {} goes unmet",
                     names.empty() ? "a test" : listed(names, 8), property.name);
}

/// Checks changed copies of a system that has passed.
class VariantChecker {
 public:
  VariantChecker(const Engine& engine, const Outcome& pass)
      : engine_(engine),
        stored_(pass.exploration.get()),
        follow_ups_(stored_ != nullptr ? Work::kUnlimited : pass.work / 2 + kLeastWorkForVariants) {}

  /// Incomplete if that would cost too much. `most_work` counts only where the check stored no states.
  Verdict verdict_on(const System& variant, std::uint64_t most_work = Work::kUnlimited) {
    Query query{.aim = Query::Aim::AnyFinding, .with_trace = false, .most_work = most_work};
    if (stored_ != nullptr)
      query.most_work = 4 * stored_->work() + stored_->model()->work_for(kLeastStatesForVariant);
    Verdict verdict = Verdict::Incomplete;
    limit_met_by([&] { verdict = follow_ups_.ask(*engine_.for_variant(variant), query).verdict; });
    return verdict == Verdict::Unreachable ? Verdict::Ok : verdict;
  }

  const System& system() const { return engine_.system(); }

 private:
  const Engine& engine_;
  const Exploration* stored_;
  FollowUps follow_ups_;
};

bool was_never_false(VariantChecker& variants, const Outcome& pass, PropertyId id) {
  if (pass.coverage.truths[id].can_break) return false;
  if (!pass.coverage.may_miss_unmet_goal) return true;
  // Partial order would not pass by a state in which an invariant is false.
  System variant = variants.system();
  variant.properties[id].kind = Property::Kind::Invariant;
  return variants.verdict_on(variant) == Verdict::Ok;
}

struct DecisiveTimeouts {
  std::vector<StepId> steps;
  bool may_have_more = false;
};

/// The timeouts that the pass cannot do without, if they were steps of another kind.
DecisiveTimeouts decisive_timeouts(VariantChecker& variants, const std::vector<StepId>& timeouts,
                                   Step::Kind as) {
  constexpr std::size_t kMostToTry = 6;
  // Enough for runs to find a hang. That there is none may take as long as the check did, for each timeout.
  constexpr std::uint64_t kWorkForEach = Work::kSecond / 10;
  const System& system = variants.system();
  const auto variant_with = [&](const std::vector<StepId>& changed) {
    System variant = system;
    for (const StepId step : changed) variant.steps[step].kind = as;
    return variant;
  };
  const Verdict together = timeouts.empty() ? Verdict::Ok : variants.verdict_on(variant_with(timeouts));
  if (together == Verdict::Ok) return {};
  std::map<std::string, std::vector<StepId>> alike;
  for (const StepId step : timeouts) alike[system.steps[step].path.text(IndexStyle::Dropped)].push_back(step);
  if (together == Verdict::Incomplete || alike.size() == 1 || alike.size() > kMostToTry) return {timeouts};
  DecisiveTimeouts decisive;
  for (const auto& [name, steps] : alike) {
    const Verdict verdict = variants.verdict_on(variant_with(steps), kWorkForEach);
    if (verdict < Verdict::Ok) decisive.steps.insert(decisive.steps.end(), steps.begin(), steps.end());
    if (verdict == Verdict::Incomplete) decisive.may_have_more = true;
  }
  return decisive.steps.empty() ? DecisiveTimeouts{timeouts} : decisive;
}

void doubt_timeouts(VariantChecker& variants, const Outcome& pass, Warnings& warnings) {
  const System& system = variants.system();
  std::vector<StepId> timeouts;
  std::vector<StepId> fired;
  for (const StepId step : system.steps.ids()) {
    if (system.steps[step].kind != Step::Kind::Timeout) continue;
    timeouts.push_back(step);
    if (pass.coverage.fired[step]) fired.push_back(step);
  }
  const auto warn = [&](const char* code, const char* before, const DecisiveTimeouts& decisive,
                        const char* after) {
    if (decisive.steps.empty()) return;
    warnings.push_back({code,
                        before + listed(distinct_names(system, decisive.steps), 4) + after +
                            (decisive.may_have_more ? " Other timeouts may matter too." : ""),
                        system.sources->locate(system.steps[decisive.steps.front()].span)});
  };
  warn("needs-timeout", "This pass depends on a timeout: the system can hang until ",
       decisive_timeouts(variants, fired, Step::Kind::DormantFault), " fires.");
  warn("needs-long-timeout",
       "This pass takes it that no timeout fires while other work can go on, and may not hold if ",
       decisive_timeouts(variants, timeouts, Step::Kind::Ordinary), " fires early.");
}

}  // namespace

std::vector<StepId> unfired_steps(const System& system, const Table<StepId, bool>& fired) {
  std::set<std::string_view> accounted_for;
  for (const StepId id : system.steps.ids()) {
    if (fired[id]) accounted_for.insert(system.steps[id].name);
  }
  std::vector<StepId> unfired;
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    // No one wrote these, so that they never fire says nothing about the spec.
    const bool is_supplied = step.role == StepRole::Test || step.role == StepRole::Refusal ||
                             step.role == StepRole::Conflict || step.role == StepRole::Start ||
                             step.role == StepRole::QueueWait;
    if (step.is_explored() && !is_supplied && accounted_for.insert(step.name).second) {
      unfired.push_back(id);
    }
  }
  return unfired;
}

std::vector<Warning> doubts_about_triggers(const System& system, const Table<StepId, bool>& fired,
                                           const std::function<bool(PropertyId)>& is_never_false) {
  Warnings warnings;
  const auto warn = [&](const char* code, std::string message, Span span) {
    warnings.push_back({code, std::move(message), system.sources->locate(span)});
  };
  for (const PropertyId id : system.properties.ids()) {
    const Property& property = system.properties[id];
    const bool is_about_ends =
        property.kind == Property::Kind::Goal || property.kind == Property::Kind::Recurring;
    if (is_about_ends && is_never_false(id)) {
      warn("goal-never-false",
           fmt::format("The {} {} was never false, so nothing had to happen for it to be met.",
                       property.kind == Property::Kind::Goal ? "goal" : "recurring condition", property.name),
           property.span);
    }
  }
  for (const StepId id : unfired_steps(system, fired)) {
    const Step& step = system.steps[id];
    if (step.from_scenario && step.is_own() && step.kind != Step::Kind::Timeout) {
      warn("step-never-fired", fmt::format("The scenario's step {} never fired.", step.name), step.span);
    }
  }
  for (const FaultBudget& allowed : system.fault_budgets) {
    if (allowed.max > 0 && std::ranges::none_of(allowed.faults, [&](StepId id) { return fired[id]; })) {
      warn("fault-never-fired", fmt::format("The fault {} is allowed, but never fired.", allowed.name),
           allowed.span);
    }
  }
  return warnings;
}

void add_luck(const System& system, const LuckCheck& luck, CheckResult& result) {
  if (!has_end_property(system) || system.weak_fairness || (luck.is_checked && !luck.loop)) {
    result.luck = Luck::NotNeeded;
  } else if (luck.loop) {
    confirm(system, *luck.loop);
    const Property& property = system.properties[*luck.loop->property];
    result.luck = Luck::Needed;
    result.warnings.push_back(
        {kPassesByLuck,
         fmt::format("This passes by luck: {}. Run with --fairness weak to see the loop.",
                     loop_phrase(system, luck.loop->loop, property)),
         system.sources->locate(property.span)});
  } else {
    result.luck = Luck::NotChecked;
    result.warnings.push_back(
        {kLuckNotChecked, stopped_by(luck.limit.value_or(Limit::Effort)) +
                              " before it was known whether this passes only by luck."});
  }
}

void add_timed_luck(const timed::Reachability& reach, CheckResult& result) {
  const System& system = reach.places().system();
  std::optional<timed::PossibleLoop> loop;
  const std::optional<Limit> limit = limit_met_by([&] { loop = timed::find_possible_loop(reach); });
  if (!loop) return add_luck(system, {.is_checked = !limit, .limit = limit}, result);
  const Property& property = system.properties[loop->property];
  result.luck = Luck::NotChecked;
  result.warnings.push_back(
      {kLuckNotChecked,
       fmt::format(
           "This may pass by luck: {}, unless the durations rule that out. A timed check cannot tell.",
           loop_phrase(system, loop->steps, property)),
       system.sources->locate(property.span)});
}

std::vector<Warning> doubts_about_pass(Engine& engine, const Outcome& pass) {
  const System& system = engine.system();
  VariantChecker variants(engine, pass);
  Warnings warnings = doubts_about_triggers(
      system, pass.coverage.fired, [&](PropertyId id) { return was_never_false(variants, pass, id); });
  doubt_timeouts(variants, pass, warnings);
  return warnings;
}

}  // namespace unwedge
