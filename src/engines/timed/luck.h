#pragma once

// Whether a timed pass may rest on luck. A run that goes on for ever keeps to the places that were reached
// and the transitions that were made. So if those have no fair loop, as explicit/fairness.h defines it, there
// is no luck. If they have one, the durations may still keep it from repeating, which this cannot tell.

#include <optional>
#include <vector>

#include "engines/timed/reachability.h"
#include "system/system.h"

namespace unwedge::timed {

struct PossibleLoop {
  PropertyId property;
  std::vector<StepId> steps;  ///< Those of its component, in declaration order.
};

/// The search must be complete. Throws LimitReached.
std::optional<PossibleLoop> find_possible_loop(const Reachability& reach);

}  // namespace unwedge::timed
