#pragma once

// A process's control flow, with sequences and `for`s written out. Loops, `break` and the ends of blocks
// are no edges, so each edge leads straight to the position at which the process next waits.

#include <optional>
#include <vector>

#include "language/syntax.h"
#include "system/expression.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

struct FlowEdge {
  enum class Kind { Step, Failure, Test, Lock, Requeue, Wake };

  Kind kind = Kind::Step;
  const syntax::Member* member = nullptr;
  const Scope* scope = nullptr;
  Labels labels;
  Value from = 0;
  Value to = 0;
  std::vector<VariableId> resets;  ///< The locals whose life this edge ends.

  const syntax::Step::Failure* failure = nullptr;
  ExprId condition;  ///< Of a Test, negated already if `outcome` is false.
  bool outcome = true;
  Term mutex;
};

/// Position 0 is the beginning.
struct Flow {
  std::vector<FlowEdge> edges;
  Value positions = 1;
  std::optional<Value> done;
};

/// Also gives the process its locals, and a name in each mutex that it uses.
Flow plan_flow(Draft& draft, ProcessVariables& process_vars);

}  // namespace unwedge::lower
