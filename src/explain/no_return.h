#pragma once

#include "explain/explanation.h"
#include "explain/good_end_reachability.h"
#include "system/finding.h"

namespace unwedge {

/// Where a path into a bad end lost its last chance of a good one, and what could have run instead.
PointOfNoReturn find_point_of_no_return(const System& system, const Path& path,
                                        GoodEndReachability& reachability);

}  // namespace unwedge
