#include "report/lanes.h"

namespace unwedge::report {
namespace {

std::string parent_of(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : path.substr(0, dot);
}

}  // namespace

Lanes::Lanes(const Explanation& finding) {
  for (const TraceStep& step : finding.trace) actors_.insert(step.component);
  for (const TraceStep& step : finding.repeats) actors_.insert(step.component);
  if (const auto& point = finding.point_of_no_return) {
    for (const TraceStep& step : point->lucky) actors_.insert(step.component);
  }
}

std::string Lanes::name_within(std::size_t lane, const std::string& name) const {
  const std::string prefix = titles_[lane] + ".";
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

/// The nearest component that acts, so that a process's or a cache's variables get no lane of their own.
std::string Lanes::owner(const std::string& variable) const {
  for (std::string path = parent_of(variable); !path.empty(); path = parent_of(path)) {
    if (actors_.contains(path)) return path;
  }
  return parent_of(variable);
}

std::size_t Lanes::number(const std::string& component) {
  const auto [entry, is_new] = numbers_.emplace(component, titles_.size());
  if (is_new) titles_.push_back(component.empty() ? "top level" : component);
  return entry->second;
}

}  // namespace unwedge::report
