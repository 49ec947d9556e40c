#include "engines/symbolic/engine.h"
#include "support/catch.h"
#include "system/spec.h"

namespace unwedge::testing {
namespace {

Outcome check_symbolically(const std::string& file, const std::vector<Setting>& settings,
                           SymbolicEngine::Options options = {.reduce = false}) {
  const System system = Spec::load(file).lower(std::nullopt, settings);
  Budget budget({});
  return SymbolicEngine(system, options, budget).check({});
}

}  // namespace

TEST_CASE("the symbolic engine counts Kanban at 50 cards") {
  // (N+1)^3 (N+2)^3 (N+3)^3 (3N^2 + 12N + 10) / 2160.
  const Outcome outcome = check_symbolically("tests/oracles/kanban.uw", {{"cards", "50"}});
  CHECK(outcome.verdict == Verdict::Ok);
  CHECK(outcome.coverage.states == "10425941194901336");
}

TEST_CASE("the symbolic engine counts 100 philosophers, and finds their deadlock") {
  const Outcome outcome =
      check_symbolically("tests/bench/philosophers.uw", {{"seats", "100"}, {"check_progress", "true"}});
  CHECK(outcome.verdict == Verdict::Deadlock);
  // 3^100.
  CHECK(outcome.coverage.states == "515377520732011331036461129765621272702107522001");
  CHECK(outcome.findings.front().path->steps.size() == 100);
}

TEST_CASE("the driver upgrade keeps its exact counts, which change only with the library") {
  const std::string file = "tests/bench/designs/driver-upgrade.uw";
  CHECK(check_symbolically(file, {{"n", "2"}}).coverage.states == "498848213");
  const Outcome planted = check_symbolically(
      file,
      {{"n", "2"}, {"crashes", "0"}, {"failed_writes", "0"}, {"reboots", "0"}, {"waits_for_pods", "false"}});
  CHECK(planted.verdict == Verdict::Deadlock);
  CHECK(planted.coverage.states == "1676425635");
}

TEST_CASE("two sets of variable orders agree on the whole driver upgrade", "[.slow]") {
  const Outcome first = check_symbolically("tests/bench/designs/driver-upgrade.uw", {});
  const Outcome second =
      check_symbolically("tests/bench/designs/driver-upgrade.uw", {}, {.reduce = false, .order_seed = 1});
  CHECK(first.verdict == Verdict::Ok);
  CHECK(second.verdict == Verdict::Ok);
  CHECK(first.coverage.states == second.coverage.states);
  CHECK(first.work != second.work);
  WARN(first.coverage.states << " states");
}

}  // namespace unwedge::testing
