#pragma once

// A shard's JSON is an ordinary result with one more field, "shard", which has all that joining needs.

#include <string>
#include <variant>
#include <vector>

#include "commands/shard.h"
#include "commands/simulate/result.h"
#include "commands/test/result.h"

namespace unwedge::report {

inline constexpr const char* kVersionField = "the version of unwedge";

std::string shard_json(const SimulationReport& report, Shard shard, const ShardIdentity& identity);
std::string shard_json(const TestShard& tested, Shard shard, const ShardIdentity& identity);

struct ShardFile {
  std::string name;
  std::string text;  ///< One shard, or several one after another.
};

struct MergedTests {
  std::string json;
  bool has_errors = false;
  std::vector<Verdict> failures;  ///< The verdict of each case that failed.
};

/// What one unsharded command would have given. Throws InputError unless the files hold each shard of one
/// command exactly once, written by this `version`.
std::variant<SimulationReport, MergedTests> merge_shards(const std::vector<ShardFile>& files,
                                                         const std::string& version);

}  // namespace unwedge::report
