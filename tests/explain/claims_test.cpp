// Whatever an explanation claims about a random spec is held against the reference checker.

#include <algorithm>

#include "explain/end_states.h"
#include "explain/explainer.h"
#include "explain/waits.h"
#include "random/random_spec.h"
#include "random/reference.h"
#include "support/catch.h"
#include "system/replay.h"
#include "system/tolerant.h"

namespace unwedge::testing {
namespace {

using RemedyEffect = Workaround::Effect;

struct Tally {
  std::size_t cycles = 0;
  std::size_t dead_ends = 0;
  std::map<RemedyEffect, std::size_t> workarounds;
  std::size_t pairs = 0;
  std::map<Certainty, std::size_t> certainties;
};

bool can_end_well(Reference& reference, const State& state) {
  return std::ranges::any_of(reference.reach(state),
                             [&](const State& later) { return reference.in_good_end(later); });
}

std::vector<State> apply(const System& system, const std::string& name, const std::vector<State>& states) {
  const Step& step = *std::ranges::find(system.steps, name, &Step::name);
  std::vector<State> after;
  for (const State& state : states) {
    if (guard_holds(system, step, state)) after.push_back(successor(system, step, state));
  }
  return after;
}

void check_waits(Exploration& exploration, const std::vector<State>& end, Tally& tally) {
  const System& system = exploration.system();
  std::vector<StateId> ids;
  ids.reserve(end.size());
  for (const State& state : end) ids.push_back(exploration.state_space()->find(state));
  WriteIndex writes(system);
  const Waits waits =
      explain_waits(exploration.system(), EndStates(*exploration.state_space(), ids, writes.expressions()),
                    writes, *exploration.finding()->property);
  REQUIRE(waits.cycle.empty() == waits.dead_end.has_value());
  ++(waits.dead_end ? tally.dead_ends : tally.cycles);

  for (const auto* list : {&waits.lead_in, &waits.cycle, &waits.also_blocked}) {
    for (const ClaimedWait& wait : *list) {
      INFO(wait.reported.name << " waits for " << wait.reported.waits_for);
      for (const State& state : end) {
        const bool is_met = try_evaluate(writes.expressions(), wait.condition, state) == 1;
        if (wait.throughout) REQUIRE_FALSE(is_met);
        if (!wait.reported.runs_in_vain && system.steps[wait.step].kind != Step::Kind::Timeout) {
          REQUIRE_FALSE(guard_holds(system, system.steps[wait.step], state));
        }
      }
    }
  }
}

void check_point_of_no_return(const System& system, Reference& reference, const Path& path,
                              const Explanation& reported) {
  const std::vector<State> states = replay(system, path);
  const PointOfNoReturn& point = reported.point_of_no_return.value();
  for (std::size_t index = point.index ? *point.index + 1 : 0; index < states.size(); ++index) {
    REQUIRE_FALSE(can_end_well(reference, states[index]));
  }
  if (reported.certainty == Certainty::Always) REQUIRE_FALSE(can_end_well(reference, states.front()));
  if (!point.index) return;
  const State& before = states[*point.index];
  REQUIRE(can_end_well(reference, before));
  REQUIRE(point.lucky.empty() == reference.in_good_end(before));
  for (const std::string& name : point.instead) {
    REQUIRE(std::ranges::any_of(system.steps, [&](const Step& step) {
      return step.name == name && guard_holds(system, step, before) &&
             can_end_well(reference, successor(system, step, before));
    }));
  }
  if (!point.safe_after.empty())
    REQUIRE(std::ranges::count(point.lucky, point.safe_after, &TraceStep::name) > 0);
}

std::vector<State> states_after(const System& system, const Workaround& workaround,
                                const std::vector<State>& end) {
  std::vector<State> starts = apply(system, workaround.remedies[0].name, end);
  if (workaround.remedies.size() == 1) return starts;
  if (workaround.wait_between) {
    Reference between(system, starts, true);
    starts = between.states_in_bad_ends();
  }
  return apply(system, workaround.remedies[1].name, starts);
}

void check_workaround(const System& system, const Workaround& workaround, const std::vector<State>& end,
                      PropertyId stuck) {
  INFO(workaround.remedies[0].name);
  const std::vector<State> starts = states_after(system, workaround, end);
  REQUIRE_FALSE(starts.empty());
  Reference after(system, starts, true);
  REQUIRE(std::ranges::any_of(starts, [&](const State& start) {
    return std::ranges::any_of(after.reach(start), [&](const State& state) {
      return after.in_good_end(state) || holds(system, system.properties[stuck].condition, state);
    });
  }));
  if (workaround.effect == RemedyEffect::Cures) REQUIRE(after.verdict >= Verdict::Unreachable);
  if (workaround.effect == RemedyEffect::Unsticks)
    REQUIRE((after.verdict > Verdict::Violation && after.verdict < Verdict::Unreachable));
  if (workaround.effect == RemedyEffect::Unsafe && after.verdict != Verdict::Violation) {
    REQUIRE(workaround.remedies.size() == 2);
    REQUIRE(Reference(system, apply(system, workaround.remedies[0].name, end)).verdict == Verdict::Violation);
  }
}

void check_claims(const System& system, Reductions reductions, Tally& tally) {
  Budget budget({.max_states = 640});
  Exploration exploration(system, {.reductions = reductions}, budget);
  if (exploration.verdict() != Verdict::Deadlock && exploration.verdict() != Verdict::Livelock) return;
  const Finding& finding = *exploration.finding();
  Reference reference(system);
  const std::vector<State> end = reference.reach(replay(system, *finding.path).back());
  if (finding.verdict == Verdict::Deadlock && reductions == Reductions())
    check_waits(exploration, end, tally);

  std::vector<Warning> warnings;
  Explainer explainer(exploration, 1, Explainer::Depth::Full, warnings);
  const Explanation reported = explainer.explain(finding);
  check_point_of_no_return(system, reference, *finding.path, reported);
  ++tally.certainties[reported.certainty.value()];
  REQUIRE(reported.undone_by.empty() == (finding.verdict == Verdict::Deadlock));
  REQUIRE(explainer.distinct_findings().front().path->steps == finding.path->steps);
  for (const Workaround& workaround : reported.workarounds) {
    check_workaround(system, workaround, end, *finding.property);
    ++tally.workarounds[workaround.effect];
    tally.pairs += workaround.remedies.size() - 1;
  }
}

}  // namespace

TEST_CASE("on random specs, every claim of an explanation is true, with reductions and without") {
  Tally tally;
  for (std::uint64_t seed = 0; seed < seed_count(1000); ++seed) {
    const std::string text = random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    try {
      const System system = lower_text(text);
      check_claims(system, {}, tally);
      check_claims(system, Reductions::all(), tally);
    } catch (const Reference::TooLarge&) {
      continue;
    }
  }
  CHECK(tally.cycles >= 20);
  CHECK(tally.dead_ends >= 20);
  CHECK(tally.pairs >= 10);
  CHECK(tally.workarounds.size() == 3);
  CHECK(tally.certainties.size() == 3);
}

}  // namespace unwedge::testing
