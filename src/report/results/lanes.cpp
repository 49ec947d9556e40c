#include "report/results/lanes.h"

namespace unwedge::report {
namespace {

Trace::Name in_lane(const std::string& component, const std::string& name) {
  const std::string prefix = component + ".";
  return {name, component.empty() ? "top level" : component,
          name.starts_with(prefix) ? name.substr(prefix.size()) : name};
}

}  // namespace

Lanes::Lanes(const Explanation& finding) {
  for (const TraceStep& step : finding.trace) actors_.insert(step.component);
  for (const TraceStep& step : finding.repeats) actors_.insert(step.component);
  if (const auto& point = finding.point_of_no_return) {
    for (const TraceStep& step : point->lucky) actors_.insert(step.component);
  }
}

Trace::Name Lanes::of_step(const StepRef& step) {
  return in_lane(step.component, step.name);
}

/// The nearest component that acts, so that a process's or a cache's variables get no lane of their own.
Trace::Name Lanes::of_variable(const QualifiedName& name) const {
  for (const QualifiedName* owner = &name.owner(); !owner->empty(); owner = &owner->owner()) {
    if (actors_.contains(owner->text())) return in_lane(owner->text(), name.text());
  }
  return in_lane(name.owner().text(), name.text());
}

}  // namespace unwedge::report
