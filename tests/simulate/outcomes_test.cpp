#include <algorithm>

#include "commands/check/check.h"
#include "commands/simulate/forecaster.h"
#include "commands/simulate/sample.h"
#include "commands/simulate/simulate.h"
#include "random/random_spec.h"
#include "report/results/statistics.h"
#include "support/catch.h"
#include "system/replay.h"

namespace unwedge::simulate {
namespace {

constexpr Time kSecond = 1'000'000'000;

SimulatedScenario studied(const std::string& text, const SimulateOptions& options = {.runs = 50}) {
  return simulate_system(testing::lower_text(text), options);
}

/// The ending of every run.
std::string only_ending(const std::string& text, const SimulateOptions& options = {.runs = 20}) {
  const RunTally tally = studied(text, options).points[0].tally;
  return tally[tally.worst()].count == tally.runs() ? std::string(name_of(tally.worst())) : "mixed";
}

report::Share share_won(const std::string& ours, const std::string& theirs, int rivals = 1) {
  const RunTally tally = studied(
                             "var over = false\nvar won = false\ngoal winner: won\n"
                             "step ours when !over after " +
                                 ours +
                                 " { over = true; won = true }\n"
                                 "step theirs(i in 1.." +
                                 std::to_string(rivals) + ") when !over after " + theirs + " { over = true }",
                             {.runs = 20'000})
                             .points[0]
                             .tally;
  REQUIRE(tally[RunEnding::Ok].count + tally[RunEnding::Deadlock].count == 20'000);
  return report::share_of(tally[RunEnding::Ok].count, tally.runs());
}

/// The interval is widened to about four standard errors, so that the choice of seed does not matter.
bool covers(const report::Share& share, double truth) {
  return std::abs(share.value - truth) <= share.high - share.low;
}

const std::string kPolling = "process poller { loop { step poll } }\n";

}  // namespace

TEST_CASE("races with known answers") {
  CHECK(covers(share_won("0s..1s", "0s..2s"), 0.75));
  CHECK(covers(share_won("1s", "1s", 3), 0.25));
  CHECK(covers(share_won("0s..1s", "0s..1s", 19), 0.05));
  CHECK(covers(share_won("exponential(1s)", "exponential(30s)", 10), 0.75));
  CHECK(covers(share_won("normal(10s, 2s)", "12s"), 0.8413));
  CHECK(covers(share_won("lognormal(2s, p99: 30s)", "30s"), 0.99));
  CHECK(covers(share_won("exponential(1s, max: 2s)", "1s"), 0.7311));
  CHECK(share_won("0s..1s", "1s..2s").value == 1);
}

TEST_CASE("the 95% interval holds the truth about 95 times in 100") {
  const System system = testing::lower_text(
      "var over = false\nvar won = false\ngoal winner: won\n"
      "step ours when !over after 0s..1s { over = true; won = true }\n"
      "step theirs when !over after 0s..2s { over = true }");
  int held = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const report::Share share = report::share_of(
        simulate_system(system, {.runs = 200, .seed = seed}).points[0].tally[RunEnding::Ok].count, 200);
    held += share.low <= 0.75 && 0.75 <= share.high ? 1 : 0;
  }
  CHECK((held >= 364 && held <= 395));
}

TEST_CASE("a back-off doubles up to its limit") {
  const auto study = studied(
      "var n: 0..5 = 0\nstep retry when n < 5 after backoff(10s, 1m) { n = n + 1 }\ngoal done: n == 5");
  CHECK(study.points[0].tally.times_to_goal == std::vector<Time>(50, (10 + 20 + 40 + 60 + 60) * kSecond));
}

TEST_CASE("stuck is told from slow") {
  const std::string slow =
      "var done = false\nstep finish when !done after 48h { done = true }\ngoal finished: done\n";
  CHECK(only_ending(slow) == "slow");
  CHECK(only_ending(slow + kPolling, {.runs = 5, .horizon = 60 * kSecond}) == "slow");
  CHECK(only_ending(slow + "finish needs false") == "deadlock");
  CHECK(only_ending(slow + kPolling + "finish needs false") == "deadlock");
  // Only a search shows that these two are never true together.
  CHECK(only_ending("var a = true\nvar b = false\nstep swap { a = !a; b = !b }\ngoal both: a && b") ==
        "deadlock");
  CHECK(only_ending("var on = false\nstep flip { on = !on }\ngoal lit: on") == "livelock");
  // A plain check passes this. No order is ruled out, so it cannot be called stuck.
  CHECK(only_ending("var done = false\nvar up = true\nstep work when up && !done after 10m { done = true }\n"
                    "timeout kill when up && !done after 5m { up = false }\nstep boot when !up { up = true "
                    "}\ngoal finished: done") == "slow");
}

TEST_CASE("a busy loop does not keep a decided run going, and does not hide what comes later") {
  const std::string met =
      kPolling + "var done = false\nstep finish when !done after 1s { done = true }\ngoal finished: done\n";
  const RunTally tally = studied(met).points[0].tally;
  CHECK(tally[RunEnding::Ok].count == 50);
  CHECK(tally.steps < 50'000);
  const std::string late = met + "var broken = false\nstep rot when !broken after 10m { broken = true }\n";
  CHECK(only_ending(late + "invariant whole: !broken", {.runs = 3}) == "violation");
  CHECK(only_ending(late + "goal whole: !broken", {.runs = 3}) == "deadlock");
  CHECK(only_ending(late + "recurring whole: !broken", {.runs = 3}) == "deadlock");
  CHECK(only_ending(late + "var n: 0..1 = 1\non rot { n = n + 1 }", {.runs = 3}) == "invalid");
  CHECK(studied(late + "reachable rotten: broken", {.runs = 3}).points[0].tally.reached.at("rotten") == 3);
  CHECK(studied(late + "goal whole: !broken", {.runs = 3, .horizon = 60 * kSecond})
            .points[0]
            .tally.ok_at_horizon == 3);
}

TEST_CASE("a fleet that hangs in more states than can be searched is still shown to be stuck") {
  const System system = Spec::load("tests/bench/fleet-drain.uw")
                            .lower(std::nullopt, {{"size", "200"}, {"budget", "200"}, {"fixed", "false"}});
  CHECK(simulate_system(system, {.runs = 3, .most_states = 100}).points[0].tally[RunEnding::Deadlock].count ==
        3);
}

TEST_CASE("a loop in which no time passes ends") {
  const auto study = studied(
      "var done = false\nstep spin after 0s\nstep finish when !done after 1s { done = true }\ngoal finished: "
      "done",
      {.runs = 2});
  CHECK(study.points[0].tally[RunEnding::Incomplete].count == 2);
  CHECK(study.examples[0].summary.starts_with("Time stood still"));
  CHECK(only_ending("var done = false\nstep spin when !done after 0s\nstep finish when !done after 0s { done "
                    "= true }\ngoal finished: done") == "ok");
}

TEST_CASE("faults fire at their rates, and are never a way out") {
  const std::string spec = "var up = true\nfault crash { up = false }\ngoal alive: up\n";
  const RunTally tally =
      studied(spec + "allow crash every 1h", {.runs = 5000, .horizon = 3600 * kSecond}).points[0].tally;
  CHECK(covers(report::share_of(tally[RunEnding::Ok].count, 5000), 0.3679));
  CHECK(only_ending(spec + "allow crash after 5m") == "deadlock");
  CHECK(only_ending(spec + "allow crash") == "ok");
  CHECK(studied(spec + "allow crash").warnings.at(0).code == "fault-without-rate");
  CHECK(only_ending("var on = false\nfault jolt { on = true }\nallow jolt after 48h\ngoal lit: on") ==
        "deadlock");
}

TEST_CASE("time goes to the steps that the goal waited for") {
  const RunTally tally = studied(R"(
    var ready = false
    var other = false
    step prepare when !ready after 1m { ready = true }
    step beside when !other after 50s { other = true }
    process main {
      loop { step sleep after 7s; if ready { break } }
      step finish after 10s
    }
    default after 0s
    goal finished: main.done)")
                             .points[0]
                             .tally;
  const std::map<std::string, std::uint64_t> expected = {
      {"prepare", 50 * 60'000'000ULL}, {"sleep", 50 * 3'000'000}, {"finish", 50 * 10'000'000}};
  CHECK(tally.waited == expected);
}

TEST_CASE("on random specs, no run finds what the checker rules out, and each finding is explained") {
  std::map<RunEnding, int> seen;
  for (std::uint64_t seed = 0; seed < testing::seed_count(150); ++seed) {
    const std::string text = testing::random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    const System system = as_simulated(testing::lower_text(text), false);
    const Verdict verdict = check(system, {.in_full = false}).verdict;
    const SimulatedScenario study =
        simulate_system(system, {.runs = 6, .horizon = 30 * kSecond, .most_states = 3000});
    for (const ExampleRun& example : study.examples) {
      ++seen[example.ending];
      if (example.ending <= RunEnding::Violation) REQUIRE((verdict <= Verdict::Violation && example.finding));
      if (example.ending == RunEnding::Deadlock) REQUIRE(verdict <= Verdict::Deadlock);
      if (example.ending == RunEnding::Livelock) REQUIRE(verdict <= Verdict::Livelock);
    }
  }
  for (const RunEnding ending :
       {RunEnding::Ok, RunEnding::Deadlock, RunEnding::Livelock, RunEnding::Violation, RunEnding::Invalid})
    CHECK(seen[ending] > 0);
}

TEST_CASE("threads that share a judge tally what one thread does") {
  for (std::uint64_t seed = 0; seed < testing::seed_count(40); ++seed) {
    INFO("seed " << seed);
    const std::string text = testing::random_spec(seed);
    SimulateOptions options{.runs = 24, .horizon = 600 * kSecond, .most_steps = 5000};
    const RunTally alone = studied(text, options).points[0].tally;
    options.threads = 4;
    const RunTally shared = studied(text, options).points[0].tally;
    for (const RunEnding ending : kRunEndings) CHECK(shared[ending].count == alone[ending].count);
    CHECK(shared.steps == alone.steps);
    CHECK(shared.times_to_goal == alone.times_to_goal);
  }
}

TEST_CASE("the rough forecast allows all that a search finds") {
  int ruled_out = 0;
  for (std::uint64_t seed = 0; seed < testing::seed_count(300); ++seed) {
    INFO("seed " << seed);
    const System system = testing::lower_text(testing::random_spec(seed));
    const State state = replay(system, sample_run(system, seed, seed % 20).path).back();
    Forecaster forecaster(system, true, {});
    const Forecast rough = forecaster.rough(state);
    if (!rough.may_be_invalid) {
      const System ahead = as_simulated(system, true);
      Budget budget({.max_states = 3000});
      REQUIRE(Exploration(ahead, {.keep_going = true, .starts = {state}, .with_trace = false}, budget)
                  .verdict() != Verdict::Invalid);
    }
    const std::optional<Forecast> exact = forecaster.searched(state, 3000);
    if (!exact) continue;
    for (const PropertyId id : system.properties.ids()) {
      REQUIRE((rough.properties[id].may_hold || !exact->properties[id].may_hold));
      REQUIRE((rough.properties[id].may_break || !exact->properties[id].may_break));
      ruled_out += rough.properties[id].may_hold && rough.properties[id].may_break ? 0 : 1;
    }
  }
  CHECK(ruled_out > 30);
}

}  // namespace unwedge::simulate
