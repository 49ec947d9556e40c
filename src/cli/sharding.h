#pragma once

// What `merge` shares with the commands whose shards it joins.

#include <string>

#include "cli/arguments.h"
#include "cli/exit_code.h"
#include "commands/shard.h"
#include "commands/simulate/result.h"
#include "commands/test/result.h"

namespace unwedge::cli {

/// The version, the specs, and the shared flags that can change a result.
ShardIdentity identity_of(const Arguments& arguments, const std::string& fingerprint);

// These print the errors, and give the exit code.
ExitCode conclude(const SimulationReport& simulated);
ExitCode conclude(const TestReport& tested);

}  // namespace unwedge::cli
