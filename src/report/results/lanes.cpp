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
  const auto add = [&](const std::vector<TraceStep>& steps) {
    for (const TraceStep& step : steps) {
      actors_.insert(step.component);
      if (step.role == StepRole::Wake) reconcilers_.insert(step.path.owner());
    }
  };
  add(finding.trace);
  add(finding.repeats);
  if (const auto& point = finding.point_of_no_return) add(point->lucky);
}

Trace::Name Lanes::of_step(const StepRef& step) {
  return in_lane(step.component, step.name);
}

Trace::Name Lanes::of_variable(const QualifiedName& name) const {
  Trace::Name placed = in_lane(actor_of(name), name.text());
  for (const QualifiedName& reconciler : reconcilers_) {
    if (name.is_within(reconciler)) placed.local_to = reconciler.text();
  }
  return placed;
}

/// The nearest component that acts, so that a process's or a cache's variables get no lane of their own.
std::string Lanes::actor_of(const QualifiedName& name) const {
  for (const QualifiedName* owner = &name.owner(); !owner->empty(); owner = &owner->owner()) {
    if (actors_.contains(owner->text())) return owner->text();
  }
  return name.owner().text();
}

}  // namespace unwedge::report
