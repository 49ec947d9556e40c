#include "explain/reversals.h"

#include <algorithm>

namespace unwedge {
namespace {

/// Only conditions on one and the same small variable are compared.
bool exclude_each_other(const ExplainContext& context, ExprId first, ExprId second) {
  constexpr Value kMostValues = 64;
  Expressions& expressions = context.writes.expressions();
  const ExprId both = expressions.all({first, second});
  const std::vector<VariableId> variables = expressions.variables_in({first, second});
  if (variables.size() != 1) return false;
  const Range range = context.system.variables[variables[0]].range;
  if (range.high - range.low >= kMostValues) return false;
  for (Value value = range.low; value <= range.high; ++value) {
    const SymbolicValues values{{variables[0], expressions.constant(value)}};
    if (expressions.constant_value(Substitution(expressions, values)(both)) != 0) return false;
  }
  return true;
}

}  // namespace

std::vector<ExprId> find_reversals(const ExplainContext& context, const WaitRoute& route,
                                   const TraceHistory* history) {
  std::vector<ExprId> reversals;
  std::set<ExprId> relied_on;
  std::optional<StepId> waiter;
  const auto was_spent_by_waiter = [&](ExprId condition) {
    const auto lost =
        history != nullptr ? history->lost_at(context.writes.expressions(), condition) : std::nullopt;
    return lost && history->step_at(*lost) == waiter;
  };
  for (const auto* links : {&route.lead_in, &route.cycle}) {
    for (const WaitGraph::Link* link : *links) {
      const ExprId wanted = link->need.condition;
      if (was_spent_by_waiter(wanted) || std::ranges::any_of(relied_on, [&](ExprId had) {
            return exclude_each_other(context, had, wanted);
          }))
        reversals.push_back(wanted);
      if (!link->blocked) continue;
      waiter = link->blocked->step;
      for (const Conjunct& requirement : link->blocked->requirements) {
        for (const ExprId part : conjuncts_of(context.writes.expressions(), requirement.condition)) {
          if (!context.end.ever(part, false)) relied_on.insert(part);
        }
      }
    }
  }
  return reversals;
}

}  // namespace unwedge
