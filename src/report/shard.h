#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/result.h"

namespace unwedge::report {

/// One of `count` equal parts of a command's work, numbered from 1. The pieces are dealt out in turn.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;

  bool has(std::uint64_t piece) const { return piece % count == number - 1; }
};

/// What must be the same in the shards of one command. Each value is named for the user, as in "--seed".
using ShardIdentity = std::vector<Binding>;

/// A shard of `test`, and where its results belong in the whole.
struct TestShard {
  TestReport report;
  std::vector<std::uint64_t> case_places;
  std::vector<std::uint64_t> error_places;
  std::string fingerprint;  ///< Of the specs.
};

}  // namespace unwedge::report
