#pragma once

// All of these throw InputError, the JSON library's exceptions, and std::invalid_argument.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "commands/merge/merge.h"

namespace unwedge::merge {

/// One shard, as it was written.
struct Part {
  std::string file;
  Json json;

  const Json& operator[](const char* field) const { return json.at("shard").at(field); }
  std::uint64_t number() const;
  /// What it carries for `merge`, beside the ordinary result.
  Json data() const;
};

/// Each shard of one command, in order.
std::vector<Part> read_parts(const std::vector<ShardFile>& files, const std::string& version);

}  // namespace unwedge::merge
