#pragma once

#include <string>

#include "engines/smt/prover.h"

namespace unwedge::testing {

smt::Proofs proofs_of(const System& system, const smt::ProverOptions& options = {.patience = 2});

/// Which property the prover and the explorer disagree on, each property being checked alone. Empty if none.
/// Throws LimitReached if the explorer would need too many states.
std::string contradiction(const System& system, const smt::Proofs& proofs);

/// What the `z3` command answers to a certificate: "unsat" if every answer is, or else the first other line.
std::string rechecked(const std::string& certificate);

}  // namespace unwedge::testing
