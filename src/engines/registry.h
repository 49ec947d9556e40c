#pragma once

#include "base/budget.h"
#include "engines/engine.h"
#include "engines/engine_kind.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

/// Puts the query to a new engine of a kind that `--engine` takes.
Outcome check_with(EngineKind kind, const System& system, const EngineOptions& options, const Query& query,
                   Budget& budget);

}  // namespace unwedge
