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

/// Whether the step acts on a surplus, as in `count(...) > desired`, and the link asks that there be one. A
/// rule's count is different: a budget does wait for one more pod.
bool asks_for_surplus(const System& system, StepId waiter, const WaitGraph::Link& link) {
  return std::ranges::any_of(system.steps[waiter].guard, [&](const Conjunct& part) {
    const Expr& test = system.expressions[part.condition];
    return part.span == link.requirement.span && part.origin == Conjunct::Origin::When && !part.rule &&
           test.op == Op::Less && system.expressions[test.operands[1]].op == Op::Count;
  });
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
      const bool is_surplus =
          !route.cycle.empty() && waiter && asks_for_surplus(context.system, *waiter, *link);
      if (is_surplus || was_spent_by_waiter(wanted) || std::ranges::any_of(relied_on, [&](ExprId had) {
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
