#include "commands/compare/weakening.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/compare/translation.h"
#include "explain/narrate.h"

namespace unwedge {
namespace {

using Warnings = std::vector<Warning>;

class PropertyJudge {
 public:
  PropertyJudge(const System& baseline, const System& proposal, CheckOptions options)
      : baseline_(baseline),
        proposal_(proposal),
        trial_(proposal),
        from_baseline_(baseline, trial_),
        from_proposal_(proposal, trial_),
        options_(std::move(options)) {
    options_.in_full = options_.keep_going = options_.stats = false;
    for (const PropertyId id : proposal.properties.ids()) by_name_.emplace(proposal.properties[id].name, id);
  }

  std::optional<Warning> judge(PropertyId id) {
    const PropertyRef was = refer_to(baseline_, id);
    const auto counterpart = by_name_.find(was.name);
    if (counterpart == by_name_.end()) {
      return Warning{"property-dropped", fmt::format("The proposal drops the {} {}.", was.kind, was.name),
                     was.location};
    }
    const Property& revised = proposal_.properties[counterpart->second];
    const Location place = proposal_.sources->locate(revised.span);
    Property original = revised;
    original.kind = baseline_.properties[id].kind;
    try {
      original.condition = from_baseline_.translate(baseline_.properties[id].condition);
    } catch (const Untranslatable& error) {
      return Warning{"property-changed",
                     fmt::format("The proposal changes the {} {}, perhaps to a weaker one: {}.", was.kind,
                                 was.name, error.what()),
                     place};
    }
    if (original.kind == revised.kind && original.condition == from_proposal_.translate(revised.condition)) {
      return std::nullopt;
    }
    const Verdict verdict = verdict_on(original);
    if (verdict == Verdict::Ok) return std::nullopt;
    if (verdict == Verdict::Incomplete) {
      return Warning{
          "property-changed",
          fmt::format(
              "The proposal changes the {} {}, and a limit ended the check of whether that weakens it.",
              was.kind, was.name),
          place};
    }
    if (verdict_on(revised) != Verdict::Ok) return std::nullopt;
    return Warning{"property-weakened",
                   fmt::format("The proposal weakens the {} {}. With the baseline's ({}), its verdict is {}.",
                               was.kind, was.name, was.condition, name_of(verdict)),
                   place};
  }

 private:
  Verdict verdict_on(const Property& property) {
    trial_.properties = {};
    trial_.properties.add(property);
    return check(trial_, options_).verdict;
  }

  const System& baseline_;
  const System& proposal_;
  System trial_;
  ExpressionTranslation from_baseline_;
  ExpressionTranslation from_proposal_;
  CheckOptions options_;
  std::map<std::string, PropertyId> by_name_;
};

/// How often each fault may happen, by name. Without its indexes, a name has the most of any element.
std::map<std::string, Value> fault_budgets(const System& system) {
  std::map<std::string, Value> budgets;
  for (const Step& step : system.steps) {
    if (step.kind == Step::Kind::DormantFault) budgets.emplace(step.name, 0);
  }
  for (const FaultBudget& allowed : system.fault_budgets) {
    for (const StepId fault : allowed.faults) {
      for (const std::string& name :
           {system.steps[fault].name, system.steps[fault].path.text(IndexStyle::Dropped)}) {
        budgets[name] = std::max(budgets[name], allowed.max);
      }
    }
  }
  return budgets;
}

void doubt_faults(const System& baseline, const System& proposal, Warnings& warnings) {
  std::map<std::string, Value> budgets = fault_budgets(proposal);
  for (const FaultBudget& allowed : baseline.fault_budgets) {
    Value least = allowed.max;
    std::string weakest;
    for (const StepId fault : allowed.faults) {
      // A smaller fleet has fewer faults, and has dropped none.
      const QualifiedName& path = baseline.steps[fault].path;
      const std::string& name = path.text();
      const Value budget = budgets[budgets.contains(name) ? name : path.text(IndexStyle::Dropped)];
      if (budget >= least) continue;
      least = budget;
      weakest = name;
    }
    if (weakest.empty()) continue;
    warnings.push_back({least == 0 ? "fault-dropped" : "fault-weakened",
                        least == 0
                            ? fmt::format("The proposal no longer allows the fault {}.", weakest)
                            : fmt::format("The proposal lowers the budget of the fault {} from {} to {}.",
                                          weakest, allowed.max, least),
                        baseline.sources->locate(allowed.span)});
  }
}

}  // namespace

std::vector<Warning> weakenings(const System& baseline, const System& proposal, const CheckOptions& options) {
  Warnings warnings;
  PropertyJudge judge(baseline, proposal, options);
  for (const PropertyId property : baseline.properties.ids()) {
    if (auto warning = judge.judge(property)) warnings.push_back(std::move(*warning));
  }
  doubt_faults(baseline, proposal, warnings);
  if (baseline.weak_fairness && !proposal.weak_fairness) {
    warnings.push_back({"fairness-dropped", "The proposal drops `fairness weak`, so it may pass by luck."});
  }
  if (baseline.timed != proposal.timed) {
    warnings.push_back(
        {"timing-changed",
         fmt::format("Only the {} has `check timed`, so the two verdicts answer different questions.",
                     baseline.timed ? "baseline" : "proposal")});
  }
  return warnings;
}

}  // namespace unwedge
