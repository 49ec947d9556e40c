#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "commands/check/result.h"

namespace unwedge {

/// One `expect` line, run.
struct TestCase {
  std::string expectation;  ///< As written.
  Location location;
  Verdict expected = Verdict::Ok;
  std::string failure;  ///< Why it does not hold. Empty if it does.
  CheckResult result;
  bool is_undecided = false;  ///< It has the verdict, but the rest of the line could not be worked out.

  bool passed() const { return failure.empty(); }
};

struct TestReport {
  std::vector<TestCase> cases;
  std::vector<Diagnostic> errors;
};

/// A shard of `test`, and where its results belong in the whole.
struct TestShard {
  TestReport report;
  std::vector<std::uint64_t> case_places;
  std::vector<std::uint64_t> error_places;
  std::string fingerprint;  ///< Of the specs.
};

}  // namespace unwedge
