#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/end_states.h"
#include "explain/explanation.h"
#include "explain/trace_history.h"
#include "explain/write_index.h"
#include "system/system.h"

namespace unwedge {

/// A wait as reported, with what it claims in a form that can be checked.
struct ClaimedWait {
  Wait reported;
  StepId step;
  ExprId condition;        ///< In the expressions of the Writes that were used.
  bool throughout = true;  ///< The condition is false in every state of the end.
  std::optional<RuleId> rule;
};

/// Why a property stays false in an end.
struct Waits {
  std::string unmet;
  std::string wanted;  ///< Its first part, in plain words.
  std::vector<ClaimedWait> lead_in;
  std::vector<ClaimedWait> cycle;
  std::optional<DeadEnd> dead_end;
  std::string dead_end_kind;  ///< Its condition without indexes.
  std::vector<ClaimedWait> also_blocked;

  /// The same for ends that hang for the same reason, whichever elements of an array are involved.
  std::string cause() const;
};

/// The property must be false in every one of `end_states`, which must have the expressions of `writes`.
/// `history` is how it was reached, if known.
Waits explain_waits(const System& system, EndStates end_states, WriteIndex& writes, PropertyId property,
                    const TraceHistory* history = nullptr);

}  // namespace unwedge
