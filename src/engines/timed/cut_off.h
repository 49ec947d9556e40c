#pragma once

// The search backwards: the timed states from which the system's own steps can never get to a target.
//
// A forward search alone cannot tell, since it shows only that some point of a zone can make a transition.
// This one starts with all that was reached, and takes away exactly the points that can get to the target.
// What was reached leads only to what was reached, so other points may be counted either way. That lets a
// place with nothing left stand as one whole zone, and most places end like that at once.

#include <vector>

#include "base/id.h"
#include "engines/explicit/state_store.h"
#include "engines/timed/reachability.h"
#include "engines/timed/zone.h"

namespace unwedge::timed {

/// Some zones for each place.
using TimedStates = Table<StateId, std::vector<Zone>>;

struct CannotReach {
  TimedStates timed_states;
  Table<StateId, bool> is_total;  ///< The place was reached, and every timed state of it is cut off.
};

/// The search must be complete. Throws LimitReached.
CannotReach cut_off_from(const TimedStates& target, const Reachability& reach, bool accelerates);

}  // namespace unwedge::timed
