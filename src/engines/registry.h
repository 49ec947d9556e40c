#pragma once

#include "engines/engine.h"

namespace unwedge {

/// Puts the query to a new engine of a kind that `--engine` takes.
Outcome check_with(EngineKind kind, const System& system, const EngineOptions& options, const Query& query,
                   Budget& budget);

}  // namespace unwedge
