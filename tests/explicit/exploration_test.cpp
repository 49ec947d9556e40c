#include "engines/explicit/exploration.h"

#include "random/random_spec.h"
#include "support/catch.h"
#include "system/replay.h"
#include "system/spec.h"

namespace unwedge::testing {
namespace {

struct Outcome {
  Verdict verdict;
  std::size_t states;
  std::optional<Verdict> finding;
  std::optional<Limit> limit;
  std::vector<std::string> trace;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

Outcome explore(const System& system, const Limits& limits = {}, unsigned threads = 2) {
  Budget budget(limits);
  const Exploration exploration(system, {.threads = threads}, budget);
  Outcome outcome{exploration.verdict(), exploration.states(), std::nullopt, exploration.limit(), {}};
  if (const auto& finding = exploration.finding()) {
    confirm(system, *finding);
    outcome.finding = finding->verdict;
    for (const StepId step : finding->path.value_or(Path()).steps)
      outcome.trace.push_back(system.steps[step].name);
  }
  return outcome;
}

System load(const std::string& path, const std::vector<Setting>& settings = {}) {
  return Spec::load(path).lower(std::nullopt, settings);
}

void check_published(const std::string& path, const std::vector<Setting>& settings, std::size_t states,
                     Verdict verdict) {
  INFO(path << ", " << states << " states");
  const Outcome outcome = explore(load(path, settings));
  CHECK(outcome.states == states);
  CHECK(outcome.verdict == verdict);
}

}  // namespace

TEST_CASE("published state counts and verdicts are reproduced") {
  check_published("tests/oracles/tcommit.uw", {}, 34, Verdict::Ok);
  check_published("tests/oracles/kanban.uw", {{"cards", "1"}}, 160, Verdict::Ok);
  check_published("tests/oracles/kanban.uw", {{"cards", "2"}}, 4'600, Verdict::Ok);
  check_published("tests/oracles/kanban.uw", {{"cards", "3"}}, 58'400, Verdict::Ok);
  check_published("tests/oracles/kanban.uw", {{"cards", "4"}}, 454'475, Verdict::Ok);
  check_published("tests/oracles/beem-phils.uw", {}, 80, Verdict::Deadlock);
  check_published("tests/oracles/beem-phils.uw", {{"seats", "6"}, {"left_handed", "true"}}, 729, Verdict::Ok);
  check_published("tests/oracles/beem-phils.uw", {{"seats", "12"}}, 531'440, Verdict::Deadlock);
  check_published("tests/bench/two-phase.uw", {{"managers", "5"}}, 8'832, Verdict::Ok);
  check_published("tests/bench/philosophers.uw", {{"seats", "10"}}, 59'049, Verdict::Ok);
}

TEST_CASE("a large search gives the same result at any thread count, also when a limit ends it") {
  const System system =
      load("tests/bench/fleet-drain.uw", {{"size", "5"}, {"budget", "4"}, {"fixed", "false"}});
  const Limits limits = GENERATE(Limits{}, Limits{.max_states = 100'003}, Limits{.max_memory = 4 << 20});
  const Outcome alone = explore(system, limits, 1);
  CHECK(alone.verdict == (alone.limit ? Verdict::Incomplete : Verdict::Deadlock));
  CHECK(explore(system, limits, 2) == alone);
  CHECK(explore(system, limits, 8) == alone);
}

TEST_CASE("so does a search of states that are wide enough to be stored as differences") {
  const System system = load("tests/bench/wide-rollout.uw", {{"size", "48"}, {"lanes", "6"}});
  REQUIRE(Layout(system).words() > kWidestConstantWidth);
  const Limits limits{.max_states = 100'003};
  const Outcome alone = explore(system, limits, 1);
  CHECK(alone.limit == Limit::States);
  CHECK(explore(system, limits, 4) == alone);
}

TEST_CASE("a limit is never a pass") {
  const System system = lower_text("var n: 0..99 = 0\nstep up when n < 99 { n = n + 1 }\ngoal top: n == 99");
  CHECK(explore(system, {.max_states = 100}).verdict == Verdict::Ok);
  CHECK(explore(system, {.max_states = 99}) == Outcome{Verdict::Incomplete, 99, {}, Limit::States, {}});
  CHECK(explore(system, {.max_memory = 100}).limit == Limit::Memory);
  CHECK(explore(system, {.deadline = std::chrono::steady_clock::now()}).limit == Limit::Time);
  const std::atomic<bool> interrupted = true;
  const Outcome outcome = explore(system, {.interrupted = &interrupted});
  CHECK(outcome.limit == Limit::Interrupt);
  CHECK(outcome.verdict == Verdict::Incomplete);
}

TEST_CASE("a hang that keeps retrying is attached to an incomplete search") {
  const System system = lower_text(R"(
    var n: 0..100000 = 0
    var stuck = false
    var retrying = false
    step up when !stuck && n < 100000 { n = n + 1 }
    step jam when n == 1 { stuck = true }
    step retry when stuck { retrying = !retrying }
    goal top: n == 100000)");
  CHECK(explore(system, {.max_states = 50}) ==
        Outcome{Verdict::Incomplete, 50, Verdict::Deadlock, Limit::States, {"up", "jam"}});
}

TEST_CASE("a fault is never a way out of an end") {
  const System system =
      lower_text("var up = false\nfault reboot { up = true }\nallow reboot\ngoal running: up");
  CHECK(explore(system).verdict == Verdict::Deadlock);
}

TEST_CASE("a timeout fires beside a loop that is always enabled, but not while progress is possible") {
  const std::string spec = R"(
    var tick = false
    var answered = false
    var gave_up = false
    step reconcile { tick = !tick }
    timeout give_up when !answered { gave_up = true }
    goal over: answered || gave_up
    invariant patient: !gave_up
  )";
  CHECK(explore(lower_text(spec)) == Outcome{Verdict::Violation, 4, Verdict::Violation, {}, {"give_up"}});
  CHECK(explore(lower_text(spec + "step answer { answered = true }")).verdict == Verdict::Ok);
}

TEST_CASE("arithmetic in the kernel is the interpreter's") {
  // The step computes in the kernel, and the trace to each result is replayed in the interpreter.
  const std::string op = GENERATE("+", "-", "*", "/", "%");
  const System system = lower_text(R"(
    var a: -9..9 = -9
    var b: -5..6 = -5
    var result: -100..100 = 0
    step next_a when a < 9 { a = a + 1; result = 0 }
    step next_b when b < 6 { b = b + 1; result = 0 }
    invariant any: result <= 100
    step compute when b != 0 { result = a )" +
                                   op + " b }");
  Budget budget({});
  const Exploration exploration(system, {}, budget);
  REQUIRE(exploration.states() > std::size_t{19} * 12);
  for (StateId id(0); id.index < exploration.states(); ++id.index) {
    REQUIRE(replay(system, exploration.state_space()->path_to(id)).back() ==
            exploration.state_space()->state(id));
  }
}

}  // namespace unwedge::testing
