#pragma once

#include <string>

#include "commands/check/check.h"
#include "commands/check/result.h"
#include "commands/inputs.h"
#include "engines/smt/prover.h"
#include "system/system.h"

namespace unwedge {

struct ProofReport {
  CheckReport report;
  std::string certificate;  ///< For every scenario, if one was asked for.
};

/// Proves or refutes one system's properties, and adds to the certificate. Throws InputError if it has none.
/// `search` has the limits, and the threads with which a finding is explained.
CheckResult prove(const System& system, const smt::ProverOptions& options, const CheckOptions& search,
                  std::string& certificate);

/// The same for every selected scenario.
ProofReport prove_all(const Selection& selection, const smt::ProverOptions& options,
                      const CheckOptions& search);

}  // namespace unwedge
