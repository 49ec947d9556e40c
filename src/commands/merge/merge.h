#pragma once

#include <string>
#include <variant>
#include <vector>

#include "commands/merge/result.h"
#include "commands/simulate/result.h"

namespace unwedge::merge {

struct ShardFile {
  std::string name;
  std::string text;  ///< One shard, or several one after another.
};

/// What one unsharded command would have given. Throws InputError unless the files hold each shard of one
/// command exactly once, written by this `version`.
std::variant<SimulationReport, MergedTests> merge_shards(const std::vector<ShardFile>& files,
                                                         const std::string& version);

}  // namespace unwedge::merge
