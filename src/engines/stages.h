#pragma once

#include "system/system.h"

namespace unwedge {

/// How many faults the system allows in all.
Value most_faults(const System& system);

/// The system with no more than that many faults in all, of whichever kinds.
System with_at_most_faults(System system, Value faults);

}  // namespace unwedge
