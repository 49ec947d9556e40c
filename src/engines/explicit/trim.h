#pragma once

#include "base/budget.h"
#include "system/finding.h"

namespace unwedge {

/// Drops steps from a finding's path until no single one can go without losing the finding. A path through
/// a reduced space is real, but may do things that have nothing to do with what was found.
void trim(const System& system, Finding& finding, Budget& budget);

/// Leads the path on into the nearest end, and notes that end's size. The steps that slicing dropped, and
/// the values that it forgot, may have some way to go when the rest has stopped. Throws LimitReached
/// if that is too far.
void settle(const System& system, Finding& finding, Budget& budget);

}  // namespace unwedge
