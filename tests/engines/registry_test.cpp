#include "engines/portfolio.h"
#include "support/catch.h"
#include "system/spec.h"

namespace unwedge::testing {

TEST_CASE("each engine that can be asked for decides the check, under its own name") {
  const System system = Spec::load("tests/oracles/kanban.uw").lower(std::nullopt, {{"cards", "1"}});
  REQUIRE(engine_choices().size() >= 2);
  for (const std::string& name : engine_choices()) {
    INFO(name);
    Budget budget({});
    const Outcome outcome = Portfolio(system, {.forced = engine_named(name)}, budget).check({});
    CHECK(outcome.verdict == Verdict::Ok);
    CHECK(name_of(outcome.engine) == name);
  }
  CHECK(!engine_named("runs"));
  CHECK(!engine_named("other"));
}

TEST_CASE("the table of engines is in the order of their kinds") {
  CHECK(name_of(EngineKind::Explicit) == "explicit");
  CHECK(name_of(EngineKind::Symbolic) == "symbolic");
  CHECK(name_of(EngineKind::Runs) == "runs");
  CHECK(name_of(EngineKind::Timed) == "timed");
  CHECK(name_of(EngineKind::Smt) == "smt");
}

}  // namespace unwedge::testing
