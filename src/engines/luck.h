#pragma once

// Every pass is checked for luck. An engine does that by itself where it has the whole graph at hand. Where
// it has not, because symmetry and partial order leave loops out or the graph is large, a search of its own
// looks for a fair loop. Only the user's limits end that.

#include "base/budget.h"
#include "engines/engine.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

/// Fills in `outcome.luck`, if the query wants a pass checked and its engine has not tried.
void complete_luck_check(const System& system, const Query& query, unsigned threads, Budget& budget,
                         Outcome& outcome);

}  // namespace unwedge
