#pragma once

#include <vector>

#include "engines/timed/reach.h"

namespace unwedge::timed {

/// All that the system's own steps can still do in time. Each place has a way to each other.
struct Rut {
  std::vector<StateId> places;
  std::vector<const Move*> moves;
};

/// Takes the run on by own steps until it is in a rut. Throws LimitReached.
Rut settle(Places& places, Run& run);

}  // namespace unwedge::timed
