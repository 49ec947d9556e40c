#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "explain/explanation.h"
#include "explain/history.h"
#include "explain/region.h"
#include "explain/writes.h"

namespace unwedge {

/// A wait as reported, with what it claims in a form that can be checked.
struct ClaimedWait {
  Wait told;
  StepId step;
  ExprId condition;        ///< In the expressions of the Writes that were used.
  bool throughout = true;  ///< The condition is false in every state of the end.
};

/// Why a property stays false in an end.
struct Waits {
  std::string unmet;
  std::vector<ClaimedWait> lead_in;
  std::vector<ClaimedWait> cycle;
  std::optional<DeadEnd> dead_end;
  std::string dead_end_kind;  ///< Its condition without indexes.
  std::vector<ClaimedWait> also_blocked;

  /// The same for ends that hang for the same reason, whichever elements of an array are involved.
  std::string cause() const;
};

/// The property must be false in every state of the region, which must have the expressions of `writes`.
/// `history` is how it was reached, if known.
Waits explain_waits(const System& system, Region region, Writes& writes, PropertyId property,
                    const History* history = nullptr);

}  // namespace unwedge
