#pragma once

#include <vector>

#include "engines/explicit/state_store.h"
#include "engines/timed/places.h"
#include "engines/timed/reachability.h"

namespace unwedge::timed {

/// All that the system's own steps can still do in time. Each place has a way to each other.
struct TerminalComponent {
  std::vector<StateId> places;
  std::vector<const Transition*> transitions;
};

/// Takes the run on by own steps until it is in a terminal component. Throws LimitReached.
TerminalComponent settle(Places& places, Run& run);

}  // namespace unwedge::timed
