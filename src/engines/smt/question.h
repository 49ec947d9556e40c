#pragma once

#include <optional>
#include <vector>

#include "engines/smt/encoding.h"
#include "engines/smt/terms.h"
#include "system/finding.h"

namespace unwedge::smt {

/// What is known of a system, as formulas about `now`.
struct Facts {
  std::vector<ExprId>
      lemmas;          ///< They hold at the start, and no step breaks them, not even an early timeout.
  z3::expr invariant;  ///< The lemmas, and the variables' ranges.
  /// True of every quiet state: one in an end of the system without timeouts, where a timeout may fire.
  /// The list grows.
  Formulas quiet;
};

/// Can a state be reached that has all of `target`? That list may grow between one answer and the next.
struct Question {
  Encoding& encoding;
  const Facts& facts;
  Table<VariableId, std::vector<Value>> starts;
  z3::expr moves;  ///< Which steps count, as a formula about `now`, `next` and the chosen step.
  Formulas target;
};

struct Answer {
  /// Its timeouts fire where the facts allow, which may be where they really cannot.
  std::optional<Path> path;
  /// With no path: conditions that hold at the start, that no step breaks, and that rule the target out.
  std::vector<ExprId> lemmas;
};

}  // namespace unwedge::smt
