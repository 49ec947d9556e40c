#pragma once

#include "base/budget.h"
#include "engines/engine.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

/// The explicit engine with every reduction, on the simplified system. The outcome keeps no states.
Outcome check_simplified(const System& system, const Query& query, unsigned threads, Budget& budget);

/// Runs the symbolic engine against that, and gives the outcome of the one that needs less work. If one meets
/// a limit of its own, the other goes on. `runs` gets a share of the time, unless it is null.
Outcome race(const System& system, const Query& query, unsigned threads, Engine* runs, Budget& budget);

}  // namespace unwedge
