#include "explain/attempts.h"

#include <algorithm>

namespace unwedge {
namespace {

std::set<ExprId> guard_parts(Expressions& expressions, const Step& step) {
  std::set<ExprId> parts;
  for (const Conjunct& conjunct : step.guard) {
    for (const ExprId part : conjuncts_of(expressions, conjunct.condition)) parts.insert(part);
  }
  return parts;
}

/// Whether the first guard is the second with one part turned into its opposite.
bool is_opposite(Expressions& expressions, const std::set<ExprId>& first, const std::set<ExprId>& second) {
  std::vector<ExprId> own;
  std::ranges::set_difference(second, first, std::back_inserter(own));
  if (own.size() != 1) return false;
  std::set<ExprId> turned = second;
  turned.erase(own[0]);
  for (const ExprId part : conjuncts_of(expressions, expressions.negation(own[0]))) turned.insert(part);
  return turned == first;
}

}  // namespace

std::set<StepId> find_attempts(const ExplainContext& context, const WaitGraph& graph) {
  Expressions& expressions = context.writes.expressions();
  std::multimap<InstanceId, StepId> blocked;
  for (const WaitGraph::Node& node : graph.nodes) {
    if (node.kind == WaitGraph::Node::Kind::Step)
      blocked.emplace(context.system.steps[node.step].instance, node.step);
  }
  std::set<StepId> attempts;
  for (const Step& twin : context.system.steps) {
    if (twin.kind != Step::Kind::Ordinary || !blocked.contains(twin.instance)) continue;
    const std::set<ExprId> parts = guard_parts(expressions, twin);
    if (!context.end.ever(expressions.all({parts.begin(), parts.end()}))) continue;
    for (auto [entry, last] = blocked.equal_range(twin.instance); entry != last; ++entry) {
      const std::set<ExprId> other = guard_parts(expressions, context.system.steps[entry->second]);
      if (is_opposite(expressions, parts, other) || is_opposite(expressions, other, parts))
        attempts.insert(entry->second);
    }
  }
  return attempts;
}

}  // namespace unwedge
