#include <cmath>
#include <map>

#include "engines/simulate/portable_math.h"
#include "engines/simulate/run.h"
#include "engines/tuning.h"
#include "random/random_spec.h"
#include "simulate/naive.h"
#include "support/catch.h"
#include "system/spec.h"

namespace unwedge::simulate {
namespace {

using testing::lower_text;

/// A random spec whose steps and faults have all sorts of delay. The steps of one declaration share theirs.
System with_delays(System system, std::uint64_t seed) {
  using namespace std::chrono_literals;
  const std::vector<std::optional<Delay>> delays = {
      std::nullopt,
      Delay{1s, 1s},
      Delay{0s, 0s},
      Delay{0s, 2s},
      Delay{1s, 3s},
      Delay{100ms, 2s, Delay::Shape::Backoff},
      Delay{0s, Delay::kNoLimit, Delay::Shape::Exponential, 1s}};
  for (Step& step : system.steps)
    step.delay = delays[scrambled(seed * 10'000 + step.span.begin) % delays.size()];
  return system;
}

/// Follows a run with the interpreter, which keeps a clock for each step.
class Auditor {
 public:
  Auditor(const System& system, State start) : system_(system), state_(std::move(start)) {}

  /// What is wrong with the run, or "".
  std::string follow(Run& run, int steps) {
    if (!is_initial(system_, state_)) return "the start is not an initial state";
    for (Time now = 0; steps > 0; --steps, now = run.now().time) {
      const Verdict verdict = look(now);
      if (verdict != (run.failure() ? run.failure()->verdict : Verdict::Ok))
        return "a state is judged otherwise";
      if (run.failure()) return "";
      for (const PropertyId id : system_.properties.ids()) {
        if (run.properties()[id].holds != holds(system_, system_.properties[id].condition, state_))
          return "a property differs";
      }
      if (run.clocks().next() == nullptr)
        return since_.empty() ? "" : "the run stops while a step is enabled";
      const Clocks::Timer alarm = *run.clocks().next();
      if (std::string fault = timing_fault(alarm, now); !fault.empty()) return fault;
      run.advance(1, kLongestTime);
      try {
        state_ = successor(system_, system_.steps[alarm.step], state_);
      } catch (const EvaluationError&) {
        return run.failure() && run.failure()->failing_step == alarm.step ? "" : "an invalid step is taken";
      }
      if (run.machine().state() != state_) return system_.steps[alarm.step].name + " has another effect";
      since_.erase(alarm.step);
    }
    return "";
  }

 private:
  Verdict look(Time now) {
    Verdict verdict = Verdict::Ok;
    try {
      for (const Property& property : system_.properties) {
        if (!holds(system_, property.condition, state_) && property.kind == Property::Kind::Invariant)
          verdict = Verdict::Violation;
      }
      for (const StepId id : system_.steps.ids()) {
        if (is_simulated(system_.steps[id]) && guard_holds(system_, system_.steps[id], state_)) {
          since_.emplace(id, now);
        } else {
          since_.erase(id);
        }
      }
    } catch (const EvaluationError&) {
      return Verdict::Invalid;
    }
    return verdict;
  }

  std::string timing_fault(const Clocks::Timer& alarm, Time now) const {
    const Step& step = system_.steps[alarm.step];
    if (!since_.contains(alarm.step)) return step.name + " is not enabled";
    if (alarm.due < now || alarm.due - since_.at(alarm.step) < system_.delay_of(step).earliest.count())
      return step.name + " is early";
    for (const auto& [other, since] : since_) {
      if (alarm.due - since > system_.delay_of(system_.steps[other]).latest.count())
        return system_.steps[other].name + " is late";
    }
    return "";
  }

  const System& system_;
  State state_;
  std::map<StepId, Time> since_;
};

std::string audit(const System& system, std::size_t least_group, int runs, int steps) {
  const CompiledSimulation plan(system, least_group);
  Run run(plan, 0);
  for (int number = 0; number < runs; ++number) {
    run.start(1, number);
    if (std::string fault = Auditor(system, run.machine().state()).follow(run, steps); !fault.empty())
      return fault;
  }
  return "";
}

/// Holds the time and the identity of each of the first steps against the naive simulator's.
void require_same_distribution(const System& system, std::size_t least_group, std::size_t steps,
                               std::uint64_t runs) {
  const CompiledSimulation plan(system, least_group);
  Run run(plan, steps);
  std::vector<std::vector<double>> ours(2 * steps);
  std::vector<std::vector<double>> theirs(2 * steps);
  for (std::uint64_t number = 0; number < runs; ++number) {
    run.start(7, number);
    run.advance(steps, kLongestTime);
    const TimedPath naive = testing::naive_run(system, number, steps);
    for (std::size_t index = 0; index < steps; ++index) {
      const bool has_ours = index + 1 < run.log().size();
      const bool has_theirs = index < naive.times.size();
      ours[2 * index].push_back(has_ours ? static_cast<double>(run.log()[index + 1].time) : -1);
      ours[2 * index + 1].push_back(has_ours ? run.log()[index + 1].step.index : -1.);
      theirs[2 * index].push_back(has_theirs ? static_cast<double>(naive.times[index].count()) : -1);
      theirs[2 * index + 1].push_back(has_theirs ? naive.path.steps[index].index : -1.);
    }
  }
  for (std::size_t index = 0; index < ours.size(); ++index) {
    INFO((index % 2 == 0 ? "the time of step " : "which is step ") << index / 2 + 1);
    REQUIRE(testing::ks_score(ours[index], theirs[index]) < 2.7);
  }
}

}  // namespace

TEST_CASE("every run of a random spec is a path that the interpreter accepts, within its delays") {
  for (std::uint64_t seed = 0; seed < testing::seed_count(400); ++seed) {
    const std::string text = testing::random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    const System system = with_delays(lower_text(text), seed);
    for (const std::size_t least_group : {1, 2, 100}) {
      const std::string fault = audit(system, least_group, 3, 40);
      INFO(fault);
      REQUIRE(fault.empty());
    }
  }
}

TEST_CASE("every run of a shipped scenario is a path that the interpreter accepts") {
  for (const std::string file :
       {"kmm-drain", "kmm-upgrade", "dra-idle", "gpu-reboot", "gpu-fleet-upgrade", "zero-pods"}) {
    const Spec spec = Spec::load("scenarios/" + file + ".uw");
    for (const std::string& scenario : spec.scenarios()) {
      INFO(file << " " << scenario);
      CHECK(audit(spec.lower(scenario), tuning::kLeastStepsPerGate, 3, 150).empty());
    }
  }
}

TEST_CASE("wide expressions that may fail, in guards and in effects, mean what the interpreter says") {
  const System system = lower_text(R"(
    component Node { var up = true; step flip { up = !up } }
    component Pod { var node in nodes = none; step bind(n in nodes) when node == none { node = n } }
    nodes = [2]Node()
    pods = [60]Pod()
    var seen: 0..60 = 0
    step tally { seen = pods.count(p, p.node != none && p.node.up) }
    step careful when pods.all(p, p.node == none || p.node.up)
    step careless when seen > 30 && pods.exists(p, !p.node.up)
    goal bound: pods.all(p, p.node != none))");
  CHECK(audit(system, tuning::kLeastStepsPerGate, 10, 120).empty());
}

TEST_CASE("a group's steps fire as they would with a clock each") {
  const std::string delay = GENERATE("0s..4s", "1s", "exponential(2s)", "lognormal(1s, 8s, max: 5s)",
                                     "normal(1s, 2s)", "backoff(1s, 3s)");
  INFO(delay);
  // Members join an open group late and leave it early, and the gate opens and closes under them.
  const System system = lower_text(R"(
    component Node(open: bool) {
      states Away, Waiting, Busy
      step arrive: Away -> Waiting after 0s..3s
      step give_up: Waiting -> Away after 1s..6s
      step begin: Waiting -> Busy when open after )" +
                                   delay + R"(
      step end: Busy -> Waiting after 0s..2s
    }
    nodes = [4]Node(open: nodes.count(n, n is Busy) < 2)
    goal none: true)");
  REQUIRE(CompiledSimulation(system, 4).gates.size() == 1);
  require_same_distribution(system, 4, 20, testing::seed_count(1000));
}

TEST_CASE("random specs run as they would with a clock for each step") {
  for (std::uint64_t seed = 0; seed < testing::seed_count(1000) / 40; ++seed) {
    System system = with_delays(lower_text(testing::random_spec(seed)), seed);
    system.properties = {};
    INFO("seed " << seed);
    try {
      require_same_distribution(system, 2, 8, 200);
    } catch (const EvaluationError&) {
      continue;
    }
  }
}

TEST_CASE("a condition is one gate, whatever each member calls it") {
  const System system = lower_text(R"(
    component Node {
      states Up, Down
      def out = nodes.count(n, n is Down)
      def blocked = out >= 2
      step stop: Up -> Down when !blocked
    }
    nodes = [20]Node())");
  CHECK(CompiledSimulation(system).gates.size() == 1);
}

TEST_CASE("the portable functions agree with the math library") {
  for (int power = -600; power < 600; power += 7) {
    const double x = power / 13.0;
    CHECK(std::abs(portable_exp(x) / std::exp(x) - 1) < 1e-13);
    CHECK(std::abs(portable_log(std::exp(x)) - x) < 1e-13);
  }
  for (const double share : {1e-12, 1e-4, 0.02, 0.03, 0.3, 0.5, 0.9, 0.99})
    CHECK(std::abs(std::erfc(-normal_quantile(share) / std::sqrt(2.)) / 2 / share - 1) < 1e-7);
}

}  // namespace unwedge::simulate
