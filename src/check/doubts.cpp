#include "check/doubts.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/phrases.h"
#include "system/replay.h"

namespace unwedge {
namespace {

using Warnings = std::vector<report::Warning>;

/// Looking for luck takes every edge of the graph, which costs several times the search.
constexpr std::size_t kMostStatesForLuck = 200'000;

std::vector<std::string> distinct_names(const System& system, const std::vector<StepId>& steps) {
  std::vector<std::string> names;
  for (const StepId id : steps) {
    const Step& step = system.steps[id];
    if (step.kind != Step::Kind::Branch && std::ranges::count(names, step.name) == 0)
      names.push_back(step.name);
  }
  return names;
}

void doubt_triggers(const StateSpace& space, Warnings& warnings) {
  const System& system = space.system;
  const auto warn = [&](const char* code, std::string message, Span span) {
    warnings.push_back({code, std::move(message), system.sources->locate(span)});
  };
  for (const PropertyId id : system.properties.ids()) {
    const Property& property = system.properties[id];
    const bool is_about_ends =
        property.kind == Property::Kind::Goal || property.kind == Property::Kind::Recurring;
    if (is_about_ends && space.seen[id].first_false == kNoState) {
      warn("goal-never-false",
           fmt::format("The {} {} was never false, so nothing had to happen for it to be met.",
                       property.kind == Property::Kind::Goal ? "goal" : "recurring condition", property.name),
           property.span);
    }
  }
  for (const StepId id : unfired_steps(space)) {
    const Step& step = system.steps[id];
    if (step.from_scenario && step.is_own() && step.kind != Step::Kind::Timeout) {
      warn("step-never-fired", fmt::format("The scenario's step {} never fired.", step.name), step.span);
    }
  }
  for (const Allowance& allowance : system.allowances) {
    if (allowance.max > 0 &&
        std::ranges::none_of(allowance.faults, [&](StepId id) { return space.fired[id]; })) {
      warn("fault-never-fired", fmt::format("The fault {} is allowed, but never fired.", allowance.name),
           allowance.span);
    }
  }
}

void doubt_luck(Exploration& exploration, Warnings& warnings) {
  const System& system = exploration.system();
  if (system.weak_fairness) return;
  try {
    if (exploration.states() > kMostStatesForLuck) throw LimitReached(Limit::States);
    const auto loop = find_starving_loop(exploration.graph());
    if (!loop) return;
    confirm(system, exploration.finding_in(*loop));
    const Property& property = system.properties[loop->property];
    warnings.push_back(
        {"passes-by-luck",
         fmt::format("This passes by luck: {} can repeat for ever while {} goes unmet. Run with "
                     "--fairness weak to see the loop.",
                     report::listed(distinct_names(system, loop->steps), 8), property.name),
         system.sources->locate(property.span)});
  } catch (const LimitReached&) {
    warnings.push_back(
        {"luck-not-checked",
         "Whether this passes only by luck was not checked, to save time. --fairness weak checks it."});
  }
}

bool passes_without(const Exploration& exploration, const std::vector<StepId>& steps, unsigned threads) {
  System without = exploration.system();
  for (const StepId step : steps) without.steps[step].kind = Step::Kind::DormantFault;
  Limits limits = exploration.space()->budget.limits();
  limits.max_memory = exploration.space()->budget.memory_left();
  Budget budget(limits);
  const Verdict verdict = Exploration(without, {.threads = threads}, budget).verdict();
  return verdict == Verdict::Ok || verdict == Verdict::Unreachable;
}

void doubt_timeouts(const Exploration& exploration, unsigned threads, Warnings& warnings) {
  const System& system = exploration.system();
  std::vector<StepId> fired;
  for (const StepId step : system.steps.ids()) {
    if (system.steps[step].kind == Step::Kind::Timeout && exploration.space()->fired[step])
      fired.push_back(step);
  }
  if (fired.empty() || passes_without(exploration, fired, threads)) return;
  constexpr std::size_t kMostToTry = 8;
  std::vector<StepId> needed;
  for (const StepId step : fired) {
    if (fired.size() > 1 && fired.size() <= kMostToTry && !passes_without(exploration, {step}, threads)) {
      needed.push_back(step);
    }
  }
  if (needed.empty()) needed = fired;
  warnings.push_back({"needs-timeout",
                      fmt::format("This pass depends on a timeout: the system can hang until {} fires.",
                                  report::listed(distinct_names(system, needed), kMostToTry)),
                      system.sources->locate(system.steps[needed.front()].span)});
}

}  // namespace

std::vector<StepId> unfired_steps(const StateSpace& space) {
  std::set<std::string_view> accounted_for;
  for (const StepId id : space.system.steps.ids()) {
    if (space.fired[id]) accounted_for.insert(space.system.steps[id].name);
  }
  std::vector<StepId> unfired;
  for (const StepId id : space.system.steps.ids()) {
    const Step& step = space.system.steps[id];
    if (step.is_explored() && step.kind != Step::Kind::Branch && accounted_for.insert(step.name).second) {
      unfired.push_back(id);
    }
  }
  return unfired;
}

std::vector<report::Warning> doubts_about_pass(Exploration& exploration, unsigned threads) {
  Warnings warnings;
  doubt_triggers(*exploration.space(), warnings);
  if (has_end_property(exploration.system())) {
    doubt_luck(exploration, warnings);
    doubt_timeouts(exploration, threads, warnings);
  }
  return warnings;
}

}  // namespace unwedge
