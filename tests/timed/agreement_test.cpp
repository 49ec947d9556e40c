#include <algorithm>
#include <map>

#include "commands/check/check.h"
#include "commands/simulate/sample.h"
#include "engines/timed/exploration.h"
#include "random/random_spec.h"
#include "support/catch.h"
#include "system/replay.h"
#include "timed/tick_reference.h"
#include "timed/timed_spec.h"

namespace unwedge::testing {
namespace {

std::set<State> states_reached(const timed::TimedExploration& exploration) {
  std::set<State> states;
  for (const timed::NodeId id : exploration.reach()->firsts())
    states.insert(exploration.places()->state(exploration.reach()->tree()[id].place));
  return states;
}

/// Gives a run to each accelerated zone, which the interpreter then replays. Returns how many there were.
int replay_accelerated(const timed::TimedExploration& exploration) {
  const timed::ZoneTree& tree = exploration.reach()->tree();
  int count = 0;
  for (std::size_t index = 0; index < tree.size(); ++index) {
    const timed::Node& node = tree[timed::NodeId(index)];
    if (!node.loop) continue;
    ++count;
    // The far corner takes the most rounds.
    timed::Zone corner = node.zone;
    for (timed::Clock clock = 1; clock < corner.clocks(); ++clock) {
      if (corner.at(clock, 0) != timed::kForever)
        corner.keep_between(clock, corner.at(clock, 0), timed::kForever);
    }
    exploration.path_of(exploration.reach()->run_to(timed::NodeId(index), corner));
  }
  return count;
}

void require_real_end(const timed::TimedExploration& exploration, const TickReference& reference) {
  if (exploration.findings().empty() || !exploration.findings().front().terminal) return;
  std::set<State> terminal;
  for (const StateId place : exploration.findings().front().terminal->places)
    terminal.insert(exploration.places()->state(place));
  REQUIRE(std::ranges::any_of(
      reference.bad_ends, [&](const std::set<State>& end) { return std::ranges::includes(terminal, end); }));
}

/// The explorer's random specs, which have processes, locks and arrays, with delays of everyday lengths.
System with_random_delays(System system, std::uint64_t seed) {
  using namespace std::chrono_literals;
  const std::vector<Delay> delays{{0s, 100ms}, {0s, 2s}, {1s, 1s},
                                  {1s, 3s},    {5s, 5s}, {1s, 4s, Delay::Shape::Backoff}};
  for (Step& step : system.steps) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    step.delay = delays[(seed >> 33U) % delays.size()];
  }
  system.weak_fairness = false;
  return system;
}

}  // namespace

TEST_CASE("zones agree with a check that counts every nanosecond") {
  std::map<Verdict, int> verdicts;
  int changed_by_time = 0;
  int accelerated = 0;
  for (std::uint64_t seed = 1; seed <= seed_count(400); ++seed) {
    const std::string text = random_timed_spec(seed);
    INFO("seed " << seed << "\n" << text);
    System system = lower_text(text);
    std::optional<TickReference> reference;
    try {
      reference.emplace(system);
    } catch (const TickReference::TooLarge&) {
      continue;
    }
    for (const bool reduce : {true, false}) {
      INFO("reduce " << reduce);
      Budget budget({});
      const timed::TimedExploration exploration(system, {.reduce = reduce, .keep_going = true}, budget);
      REQUIRE(name_of(exploration.verdict()) == name_of(reference->verdict));
      REQUIRE((states_reached(exploration) == reference->states));
      require_real_end(exploration, *reference);
      accelerated += replay_accelerated(exploration);
    }
    ++verdicts[reference->verdict];
    changed_by_time += check(system, {.in_full = false}).verdict != reference->verdict ? 1 : 0;
    system.timed = true;
    // A check stops at a violation, and may not come to where time stands still.
    const Verdict verdict = check(system, {}).verdict;
    REQUIRE(name_of(std::max(verdict, Verdict::Violation)) ==
            name_of(std::max(reference->verdict, Verdict::Violation)));
  }
  CHECK(verdicts.size() == 6);
  CHECK(changed_by_time >= 10);
  CHECK(accelerated >= 50);
}

TEST_CASE("where the durations rule nothing out, a timed pass may need luck exactly if a plain one does") {
  std::map<Luck, int> lucks;
  for (std::uint64_t seed = 0; seed < seed_count(600); ++seed) {
    const std::string text = random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    System system = seed % 2 == 0 ? lower_text(text) : with_transient_steps(lower_text(text), seed);
    if (has_timeouts(system)) continue;
    system.weak_fairness = false;
    for (Step& step : system.steps) step.delay = Delay{.latest = Delay::kNoLimit};
    const CheckOptions options{
        .limits = {.max_states = 2000}, .reduce = false, .in_full = false, .checks_luck = true};
    const std::optional<Luck> plain = check(system, options).luck;
    if (!plain) continue;
    ++lucks[*plain];
    system.timed = true;
    REQUIRE(check(system, options).luck == (plain == Luck::Needed ? Luck::NotChecked : Luck::NotNeeded));
  }
  CHECK(lucks[Luck::Needed] >= 5);
  CHECK(lucks[Luck::NotNeeded] >= 5);
}

TEST_CASE("the simulator reaches only states that a timed check does, at times that it allows") {
  int compared = 0;
  int narrowed_by_time = 0;
  for (std::uint64_t seed = 1; seed <= seed_count(160); ++seed) {
    const std::string text = seed % 4 == 0 ? random_spec(seed) : random_timed_spec(seed);
    INFO("seed " << seed << "\n" << text);
    const System system = seed % 4 == 0 ? with_random_delays(lower_text(text), seed) : lower_text(text);
    Budget budget({.max_states = 2000});
    const timed::TimedExploration exploration(system, {.keep_going = true}, budget);
    if (exploration.limit() || exploration.reach()->alarm()) continue;
    const std::set<State> reached = states_reached(exploration);
    for (std::uint64_t run = 0; run < 4; ++run) {
      const simulate::TimedPath sample = simulate::sample_run(system, run, 40);
      for (const State& state : replay(system, sample.path)) REQUIRE(reached.contains(state));
      timed::TimedPath path{sample.path};
      for (const auto time : sample.times) path.times.push_back(time.count());
      REQUIRE(first_untimely(system, path).value_or(SIZE_MAX) == SIZE_MAX);
    }
    ++compared;
    narrowed_by_time +=
        check(system, {.reduce = false, .keep_going = true, .in_full = false}).states > reached.size() ? 1
                                                                                                       : 0;
  }
  CHECK(compared >= 100);
  CHECK(narrowed_by_time >= 20);
}

}  // namespace unwedge::testing
