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

/// What is wrong in a state where an engine says that something is. The finding has no path. Timeouts count
/// only if the state is quiet, and a broken invariant only without `keep_going`.
Finding diagnose(const System& system, const State& state, bool is_quiet, bool keep_going);

/// The error that a finding with the verdict Invalid runs into in its last state.
EvaluationError error_in(const System& system, const Finding& finding, const State& last);

}  // namespace unwedge
