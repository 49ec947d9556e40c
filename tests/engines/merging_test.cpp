#include "engines/symbolic/engine.h"
#include "random/random_spec.h"
#include "support/catch.h"

namespace unwedge::testing {
namespace {

/// A process that looks for a job in one queue and then in another, while `mover` moves it.
Outcome check_two_looks(const std::string& start, const std::string& mover) {
  const System system = lower_text(start + "\nvar served = false\n" + mover + R"(
    process worker {
      if in_first { step serve_first { served = true } return }
      if in_second { step serve_second { served = true } }
    }
    goal done: served)");
  Budget budget({});
  return SymbolicEngine(system, {}, budget).check({});
}

}  // namespace

TEST_CASE("two tests stay apart if a step between them can hide a job from both") {
  const Outcome outcome = check_two_looks("var in_first = false; var in_second = true",
                                          "step move when in_second { in_first = true; in_second = false }");
  CHECK(outcome.simplification->merged_tests == 0);
  CHECK(outcome.verdict == Verdict::Deadlock);
}

TEST_CASE("two tests become one if a job can only move ahead of them") {
  const Outcome outcome = check_two_looks("var in_first = true; var in_second = false",
                                          "step move when in_first { in_first = false; in_second = true }");
  CHECK(outcome.simplification->merged_tests == 1);
  CHECK(outcome.verdict == Verdict::Ok);
}

}  // namespace unwedge::testing
