#pragma once

// Where a step of a process stands in it. The step must have a process.

#include "system/system.h"

namespace unwedge {

Value position_before(const System& system, const Step& step);
Value position_after(const System& system, const Step& step);

}  // namespace unwedge
