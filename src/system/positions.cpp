#include "system/positions.h"

namespace unwedge {

Value position_before(const System& system, const Step& step) {
  // In a process with one position, the test has folded away.
  const Expr& test = system.expressions[step.guard.front().condition];
  return test.op == Op::Equal ? system.expressions[test.operands[1]].value : 0;
}

Value position_after(const System& system, const Step& step) {
  return system.expressions[step.effects.front().expr].value;
}

}  // namespace unwedge
