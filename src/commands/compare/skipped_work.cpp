#include "commands/compare/skipped_work.h"

#include <algorithm>

namespace unwedge {

FiringCoverage::FiringCoverage(const System& system, const std::function<bool(StepId)>& fires,
                               const std::function<bool(PropertyId)>& can_be_false) {
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    if (step.is_explored() && fires(id)) {
      fired_.insert(step.name);
      fired_without_indexes_.insert(step.path.text(IndexStyle::Dropped));
    } else {
      silent_.insert(step.name);
    }
  }
  for (const PropertyId id : system.properties.ids()) {
    if (can_be_false(id)) ever_false_.insert(system.properties[id].name);
  }
}

FiringCoverage::FiringCoverage(const System& system, const Coverage& coverage)
    : FiringCoverage(
          system, [&](StepId id) { return id.index < coverage.fired.size() && coverage.fired[id]; },
          [&](PropertyId id) { return id.index < coverage.truths.size() && coverage.truths[id].can_break; }) {
}

bool FiringCoverage::fires(const Step& step) const {
  if (fired_.contains(step.name)) return true;
  return !silent_.contains(step.name) && fired_without_indexes_.contains(step.path.text(IndexStyle::Dropped));
}

bool SkippedWork::is_met_all_along(const Property& goal) const {
  const bool is_goal = goal.kind == Property::Kind::Goal || goal.kind == Property::Kind::Recurring;
  return is_goal && !now_.can_be_false(goal) && before_().can_be_false(goal);
}

std::vector<const Step*> SkippedWork::stopped_triggers() const {
  std::vector<const Step*> triggers;
  std::set<std::string_view> seen;
  for (const Step& step : baseline_.steps) {
    if (step.from_scenario && step.kind == Step::Kind::Ordinary && seen.insert(step.name).second &&
        has_stopped(step))
      triggers.push_back(&step);
  }
  return triggers;
}

bool SkippedWork::is_any() const {
  const auto is_stopped_fault = [&](const Step& step) {
    return step.kind == Step::Kind::Fault && has_stopped(step);
  };
  return !stopped_triggers().empty() || std::ranges::any_of(baseline_.steps, is_stopped_fault) ||
         std::ranges::any_of(baseline_.properties,
                             [&](const Property& goal) { return is_met_all_along(goal); });
}

const Step* hung_work(const System& system, const Explanation& finding) {
  const std::vector<Wait>& chain = finding.lead_in.empty() ? finding.cycle : finding.lead_in;
  if (chain.empty()) return nullptr;
  // The head may only clear the way for the work, and a fix may clear it by other means.
  const std::string& work = chain.front().then.empty() ? chain.front().name : chain.front().then.back();
  const auto step = std::ranges::find(system.steps, work, &Step::name);
  return step != system.steps.end() && step->kind == Step::Kind::Ordinary ? &*step : nullptr;
}

}  // namespace unwedge
