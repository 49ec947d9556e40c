#include "report/results/steps.h"

#include <map>
#include <set>

namespace unwedge::report {

std::string step_caption(const TraceStep& step) {
  if (step.kind != TraceStep::Kind::Test) return step.description;
  return step.description + (step.outcome ? "? yes" : "? no");
}

std::string_view step_tag(const TraceStep& step) {
  return step.kind == TraceStep::Kind::Step || step.kind == TraceStep::Kind::Test ? "" : name_of(step.kind);
}

std::vector<std::string> step_names(const std::vector<TraceStep>& steps) {
  std::vector<std::string> names;
  for (const TraceStep& step : steps) {
    if (step.kind != TraceStep::Kind::Test) names.push_back(step.name);
  }
  return names;
}

std::vector<TraceStep> without_resets(const Explanation& finding) {
  std::vector<TraceStep> trace = finding.trace;
  std::map<std::string, Scalar> start;
  for (const Binding& binding : finding.start) start.emplace(binding.name, binding.value);
  std::map<QualifiedName, std::set<std::string>> changed_locals;  // By reconciler.
  for (TraceStep& step : trace) {
    if (step.role == StepRole::Wake) changed_locals.try_emplace(step.path.owner());
    for (auto& [reconciler, changed] : changed_locals) {
      const auto is_local = [&owner = reconciler](const Binding& change) {
        return change.path.is_within(owner);
      };
      for (const Binding& change : step.changes) {
        if (!is_local(change)) continue;
        changed.insert(change.name);
        if (start[change.name] == change.value) changed.erase(change.name);
      }
      if (changed.empty()) std::erase_if(step.changes, is_local);
    }
  }
  return trace;
}

std::optional<std::size_t> no_return_index(const Explanation& finding) {
  return finding.point_of_no_return ? finding.point_of_no_return->index : std::nullopt;
}

}  // namespace unwedge::report
