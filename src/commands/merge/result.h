#pragma once

#include <memory>

#include "base/json.h"
#include "commands/test/result.h"

namespace unwedge {

/// The shards of `test`, joined.
struct MergedTests {
  std::shared_ptr<const Json> json;  ///< What one unsharded command would have written.
  TestReport summary;  ///< The cases with their verdicts. JSON has too little of a finding to rebuild it.
};

}  // namespace unwedge
