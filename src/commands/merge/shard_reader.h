#pragma once

// All of these throw InputError, the JSON library's exceptions, and std::invalid_argument.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/json.h"
#include "commands/merge/merge.h"

namespace unwedge::merge {

/// One shard, as it was written.
struct ShardJson {
  std::string file;
  Json json;

  const Json& operator[](const char* field) const { return json.at("shard").at(field); }
  std::uint64_t number() const;
  /// What it carries for `merge`, beside the ordinary result.
  Json data() const;
};

/// Each shard of one command, in order.
std::vector<ShardJson> read_parts(const std::vector<ShardFile>& files, const std::string& version);

}  // namespace unwedge::merge
