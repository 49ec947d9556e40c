#pragma once

// What `merge` shares with the commands whose shards it joins.

#include <string>

#include "cli/arguments.h"
#include "cli/exit_code.h"
#include "report/simulation/shards.h"

namespace unwedge::cli {

/// The version, the specs, and the shared flags that can change a result.
ShardIdentity identity_of(const Arguments& arguments, const std::string& fingerprint);

/// Prints the errors, and gives the exit code.
ExitCode conclude(const SimulationReport& simulated);

constexpr ExitCode exit_code_of_failed_test(Verdict verdict) {
  return verdict == Verdict::Ok ? ExitCode::Finding : exit_code_of(verdict);
}

}  // namespace unwedge::cli
