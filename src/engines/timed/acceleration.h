#pragma once

// A retry loop of 100ms beside a timer of 30m would take 18,000 rounds to search, each with the timer a
// little further on. This finds the result of all the rounds at once, and exactly (after Hendriks and Larsen,
// 2002).
//
// Call a clock kept if it runs on through a whole round. A round never tests a kept clock, except that it
// must not be overdue, so the round works alike if all kept clocks are moved on by the same amount. Suppose
// that one round from a zone reaches all of that zone moved on by any amount from a to b. Then k rounds reach
// it moved on by any amount from ka to kb, and if a < b those ranges overlap from some k on. A search
// backwards in time is the mirror image: its clocks move towards zero.

#include <optional>

#include "engines/timed/bounds.h"
#include "engines/timed/places.h"
#include "engines/timed/zone.h"

namespace unwedge::timed {

enum class Direction { Forwards, Backwards };

struct LoopShift {
  ClockMap kept;
  Ticks shortest = 0;  ///< One round can move the kept clocks by any amount from this
  Ticks longest = 0;   ///< to this,
  Ticks gapless = 0;   ///< and enough rounds by any amount from this on.
};

struct AcceleratedLoop {
  LoopShift rounds;
  Zone zone;  ///< The first zone, moved by `gapless` or more.
};

/// One round of a loop at the place leads from `before` to `after`. Nothing if the rule does not apply.
std::optional<AcceleratedLoop> accelerate(const Place& place, const Zone& before, const Zone& after,
                                          const ClockMap& kept, Direction direction);

}  // namespace unwedge::timed
