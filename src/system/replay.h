#pragma once

// An engine's claims, held against the interpreter. A claim that does not stand is an InternalError:
// we would rather admit a bug than print a trace that cannot happen.

#include <vector>

#include "system/finding.h"

namespace unwedge {

/// The states along the path, from its start to its end.
std::vector<State> replay(const System& system, const Path& path);

/// Replays the finding from an initial state, and checks that it shows what it claims.
void confirm(const System& system, const Finding& finding);

/// The error that a finding with the verdict Invalid runs into in its last state.
EvaluationError error_in(const System& system, const Finding& finding, const State& last);

}  // namespace unwedge
