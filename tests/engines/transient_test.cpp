#include "engines/explicit/engine.h"
#include "engines/race.h"
#include "engines/symbolic/engine.h"
#include "random/random_spec.h"
#include "random/reference.h"
#include "support/catch.h"
#include "system/replay.h"

namespace unwedge::testing {
namespace {

/// Each exhaustive engine's outcome, with and without its reductions.
std::vector<Outcome> outcomes_of_every_engine(const System& system, const Query& query, Budget& budget) {
  return {ExplicitEngine(system, {}, 1, budget).check(query),
          ExplicitEngine(system, Reductions::all(), 1, budget).check(query),
          check_simplified(system, query, 1, budget),
          SymbolicEngine(system, {.reduce = false}, budget).check(query),
          SymbolicEngine(system, {}, budget).check(query)};
}

void require_of_every_engine(System system, Verdict verdict) {
  Budget budget({});
  for (const Outcome& outcome : outcomes_of_every_engine(system, {}, budget)) {
    REQUIRE(outcome.verdict == verdict);
    for (const Finding& finding : outcome.findings) confirm(system, finding);
  }
  system.weak_fairness = false;
  for (const Outcome& outcome : outcomes_of_every_engine(system, {.examines_pass = true}, budget)) {
    if (outcome.verdict != Verdict::Ok) continue;
    REQUIRE(outcome.luck.loop.has_value() == (verdict == Verdict::Starvation));
    if (outcome.luck.loop) confirm(system, *outcome.luck.loop);
  }
}

System flagged(const std::string& text, const std::string& step) {
  System system = lower_text(text + "\nfairness weak\n");
  std::ranges::find(system.steps, step, &Step::name)->is_transient = true;
  return system;
}

}  // namespace

TEST_CASE("no fair loop has a transient step, and one that stays enabled makes a loop unfair") {
  const std::string text = R"(
    var on = false
    var done = false
    step up when !on && !done { on = true }
    step down when on && !done { on = false }
    step finish when on { done = true }
    goal finished: done
  )";
  require_of_every_engine(flagged(text, "finish"), Verdict::Starvation);
  require_of_every_engine(flagged(text, "down"), Verdict::Ok);
  require_of_every_engine(flagged(text + "step wait when !done {}", "wait"), Verdict::Ok);
  require_of_every_engine(flagged(text + "step wait when on {}", "wait"), Verdict::Starvation);

  Budget budget({});
  const Outcome starved = ExplicitEngine(flagged(text, "finish"), {}, 1, budget).check({});
  CHECK_THROWS_AS(confirm(flagged(text, "down"), starved.findings.front()), InternalError);
}

TEST_CASE("with transient steps in random specs, every engine finds the reference's starvation and luck") {
  std::size_t starved = 0;
  std::size_t saved = 0;
  for (std::uint64_t seed = 0; seed < seed_count(900); ++seed) {
    const std::string text = seed % 3 == 0 ? random_controller_spec(seed) : random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    const System system = with_transient_steps(lower_text(text), seed);
    System unflagged = system;
    for (Step& step : unflagged.steps) step.is_transient = false;
    try {
      const Verdict verdict = Reference(system).verdict;
      if (verdict < Verdict::Starvation) continue;
      require_of_every_engine(system, verdict);
      starved += verdict == Verdict::Starvation ? 1 : 0;
      saved += verdict != Reference(unflagged).verdict ? 1 : 0;
    } catch (const Reference::TooLarge&) {
      continue;
    }
  }
  CHECK(starved >= 10);
  CHECK(saved >= 10);
}

}  // namespace unwedge::testing
