#pragma once

#include <cstdint>
#include <vector>

#include "explain/explanation.h"

namespace unwedge {

/// One of `count` equal parts of a command's work, numbered from 1. The pieces are dealt out in turn.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;

  bool has(std::uint64_t piece) const { return piece % count == number - 1; }
};

/// What must be the same in the shards of one command. Each value is named for the user, as in "--seed".
using ShardIdentity = std::vector<Binding>;

/// The name of the value that `merge` also holds against its own.
inline constexpr const char* kVersionField = "the version of unwedge";

}  // namespace unwedge
