#pragma once

// A shard's JSON is an ordinary result with one more field, "shard", which has all that `merge` needs.

#include <string>

#include "commands/shard.h"
#include "commands/simulate/result.h"
#include "commands/test/result.h"

namespace unwedge::report {

std::string shard_json(SimulationReport report, Shard shard, const ShardIdentity& identity);
std::string shard_json(const TestShard& tested, Shard shard, const ShardIdentity& identity);

}  // namespace unwedge::report
