#include "engines/stages.h"

namespace unwedge {

Value most_faults(const System& system) {
  Value total = 0;
  for (const FaultBudget& fault_budget : system.fault_budgets)
    total += fault_budget.faults.empty() ? 0 : fault_budget.max;
  return total;
}

System with_at_most_faults(System system, Value faults) {
  Expressions& expressions = system.expressions;
  ExprId used = expressions.constant(0);
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role == Variable::Role::Budget)
      used = expressions.binary(Op::Add, used, expressions.variable(id, system.variables[id].range));
  }
  const ExprId has_room = expressions.binary(Op::Less, used, expressions.constant(faults));
  for (Step& step : system.steps) {
    if (step.kind != Step::Kind::Fault) continue;
    if (faults == 0) step.kind = Step::Kind::DormantFault;
    step.guard.push_back({Conjunct::Origin::Budget, has_room, step.span});
  }
  return system;
}

}  // namespace unwedge
