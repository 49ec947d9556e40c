#include "report/results/lanes.h"

namespace unwedge::report {
namespace {

std::string parent_of(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : path.substr(0, dot);
}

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
Trace::Name Lanes::of_variable(const std::string& name) const {
  for (std::string path = parent_of(name); !path.empty(); path = parent_of(path)) {
    if (actors_.contains(path)) return in_lane(path, name);
  }
  return in_lane(parent_of(name), name);
}

}  // namespace unwedge::report
