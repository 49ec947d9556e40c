#include <map>

#include "base/diagnostic.h"
#include "engines/explicit/engine.h"
#include "engines/luck.h"
#include "engines/race.h"
#include "engines/runs/engine.h"
#include "engines/simplify.h"
#include "engines/symbolic/abstraction.h"
#include "engines/symbolic/engine.h"
#include "engines/symbolic/ordering.h"
#include "engines/symbolic/reachability.h"
#include "random/random_spec.h"
#include "support/catch.h"
#include "system/replay.h"

namespace unwedge::testing {
namespace {

/// What differs from the unreduced explorer's outcome, or nothing.
using Comparison = std::function<std::string(const System&, const Outcome& plain, Budget&)>;

struct Tally {
  std::map<Verdict, std::size_t> verdicts;
  std::size_t checked = 0;
};

/// Even seeds give a general spec, and odd ones an operator.
Tally compare_on_random_specs(std::uint64_t seeds, const Query& query, const Comparison& compare) {
  Tally tally;
  const auto difference = [&](const System& system) -> std::string {
    Budget budget({});
    Query bounded = query;
    bounded.most_work = 150'000;
    const Outcome plain = ExplicitEngine(system, {}, 1, budget).check(bounded);
    if (plain.limit) return "";
    ++tally.checked;
    ++tally.verdicts[plain.verdict];
    try {
      return compare(system, plain, budget);
    } catch (const InternalError& error) {
      return error.what();
    }
  };
  for (std::uint64_t seed = 0; seed < seed_count(seeds); ++seed) {
    const std::string text = seed % 2 == 0 ? random_spec(seed / 2) : random_controller_spec(seed / 2);
    INFO("seed " << seed << "\n" << text);
    if (const std::string what = difference(lower_text(text)); !what.empty())
      FAIL(what << ", also in:\n"
                << shrink(text, [&](const System& smaller) { return !difference(smaller).empty(); }));
  }
  CHECK(tally.checked * 10 > seed_count(seeds) * 8);
  return tally;
}

/// The interpreter does not know where timeouts may fire, or whether an end is closed under them.
void replay_in_full(const System& system, const Finding& finding, const Outcome& plain) {
  confirm(system, finding);
  if (!finding.path || !plain.coverage.is_exhaustive) return;
  Exploration& exploration = *plain.exploration;
  const std::vector<State> states = replay(system, *finding.path);
  for (std::size_t at = 0; at < finding.path->steps.size(); ++at) {
    if (std::ranges::count(exploration.graph().edges(exploration.state_space()->find(states[at])),
                           finding.path->steps[at], &Edge::step) == 0)
      throw InternalError("the trace has an edge that the graph lacks");
  }
  if (finding.verdict != Verdict::Deadlock && finding.verdict != Verdict::Livelock) return;
  const StateId last = exploration.state_space()->find(states.back());
  if (std::ranges::none_of(exploration.ends()->all(), [&](const End& end) {
        return std::ranges::binary_search(exploration.ends()->members(end), last) &&
               end.verdict == finding.verdict && end.property == finding.property &&
               end.size == finding.end_size;
      }))
    throw InternalError("the trace does not lead into such an end");
}

std::string difference_in_verdict(const System& system, const Outcome& plain, const Outcome& other) {
  // Of a violation and something invalid, each search reports whichever it comes to first.
  if (std::max(plain.verdict, Verdict::Violation) != std::max(other.verdict, Verdict::Violation))
    return "the verdict differs";
  for (const Finding& finding : other.findings) replay_in_full(system, finding, plain);
  if (other.luck.loop) replay_in_full(system, *other.luck.loop, plain);
  if (other.luck.is_checked != plain.luck.is_checked ||
      other.luck.loop.has_value() != plain.luck.loop.has_value())
    return "luck differs";
  if (other.witnesses.size() != plain.witnesses.size()) return "the witnesses differ";
  for (const Witness& witness : other.witnesses) {
    if (!holds(system, system.properties[witness.property].condition, replay(system, witness.path).back()))
      return "a witness is none";
  }
  return "";
}

}  // namespace

TEST_CASE("unreduced, the symbolic engine gives the explorer's verdict, count and coverage") {
  const Query query{.examines_pass = true};
  const Tally tally = compare_on_random_specs(
      1200, query, [&](const System& system, const Outcome& plain, Budget& budget) -> std::string {
        const Outcome symbolic = SymbolicEngine(system, {.reduce = false}, budget).check(query);
        if (symbolic.verdict != plain.verdict) return "the verdict differs";
        if (plain.coverage.is_exhaustive) {
          if (symbolic.coverage.states != plain.coverage.states) return "the count differs";
          if (symbolic.coverage.fired != plain.coverage.fired) return "the fired steps differ";
          for (const PropertyId id : system.properties.ids()) {
            if (symbolic.coverage.truths[id].can_break != plain.coverage.truths[id].can_break)
              return "a property's values differ";
          }
        }
        return difference_in_verdict(system, plain, symbolic);
      });
  for (const Verdict verdict : {Verdict::Invalid, Verdict::Violation, Verdict::Deadlock, Verdict::Livelock,
                                Verdict::Starvation, Verdict::Unreachable, Verdict::Ok}) {
    const std::size_t count = tally.verdicts.contains(verdict) ? tally.verdicts.at(verdict) : 0;
    INFO(name_of(verdict) << " in " << count << " of " << tally.checked);
    CHECK(count * 50 >= tally.checked);
  }
  if (seed_count(0) > 0) WARN(tally.checked << " specs were compared");
}

TEST_CASE("dropping constants and merging tests changes no verdict of either engine") {
  const Query query{.examines_pass = true};
  std::size_t merged = 0;
  const Tally tally =
      compare_on_random_specs(600, query, [&](const System& system, const Outcome& plain, Budget& budget) {
        const Outcome symbolic = SymbolicEngine(system, {}, budget).check(query);
        merged += symbolic.simplification->merged_tests > 0 ? 1 : 0;
        return difference_in_verdict(system, plain, symbolic) +
               difference_in_verdict(system, plain, check_simplified(system, query, 1, budget));
      });
  CHECK(merged * 20 > tally.checked);
}

TEST_CASE("a search for luck alone finds what the explorer does in its whole graph") {
  const Query query{.examines_pass = true};
  std::size_t lucky = 0;
  compare_on_random_specs(900, query, [&](const System& system, const Outcome& plain, Budget& budget) {
    if (plain.verdict != Verdict::Ok) return std::string();
    Outcome pass = plain;
    pass.luck = {};
    complete_luck_check(system, query, 1, budget, pass);
    lucky += pass.luck.loop ? 1 : 0;
    return difference_in_verdict(system, plain, pass);
  });
  CHECK(lucky >= 5);
}

TEST_CASE("past a violation, the symbolic engine lists real findings and counts every state") {
  const Query query{.aim = Query::Aim::EveryFinding};
  compare_on_random_specs(
      300, query, [&](const System& system, const Outcome& plain, Budget& budget) -> std::string {
        const Outcome symbolic = SymbolicEngine(system, {.reduce = false}, budget).check(query);
        if (symbolic.verdict != plain.verdict) return "the verdict differs";
        if (plain.coverage.is_exhaustive && symbolic.coverage.states != plain.coverage.states)
          return "the count differs";
        return difference_in_verdict(system, plain, symbolic);
      });
}

TEST_CASE("the symbolic engine and runs find a good end only where the explorer has one") {
  std::size_t without = 0;
  compare_on_random_specs(
      300, {.aim = Query::Aim::EveryFinding},
      [&](const System& system, const Outcome&, Budget& budget) -> std::string {
        const System own = without_faults(system);
        const Outcome plain = ExplicitEngine(own, {}, 1, budget).check({.aim = Query::Aim::GoodEnd});
        if (!plain.can_end_well) return "";
        without += *plain.can_end_well ? 0 : 1;
        const Outcome symbolic = SymbolicEngine(own, {}, budget).check({.aim = Query::Aim::GoodEnd});
        const Outcome played = RunsEngine(own, budget).check({.aim = Query::Aim::GoodEnd, .most_work = 5000});
        if (symbolic.can_end_well != plain.can_end_well || played.can_end_well == false)
          return "the answer differs";
        for (const auto& path : {symbolic.to_good_end, played.to_good_end}) {
          if (path && !plain.exploration->ends()->is_good(
                          plain.exploration->state_space()->find(replay(own, *path).back())))
            return "a path leads to no good end";
        }
        return symbolic.to_good_end.has_value() == *plain.can_end_well ? "" : "there is no path";
      });
  CHECK(without > 10);
}

TEST_CASE("what runs find is real, they find most of it, and they never pass a spec") {
  std::size_t findable = 0;
  std::size_t found = 0;
  compare_on_random_specs(
      600, {.aim = Query::Aim::EveryFinding},
      [&](const System& system, const Outcome& plain, Budget& budget) -> std::string {
        const Outcome played = RunsEngine(system, budget).check({.most_work = 20'000});
        findable += plain.verdict <= Verdict::Livelock ? 1 : 0;
        if (played.findings.empty())
          return played.verdict == Verdict::Incomplete ? "" : "runs gave a verdict with no finding";
        ++found;
        replay_in_full(system, played.findings.front(), plain);
        return played.verdict >= plain.verdict ? "" : "runs found what is not there";
      });
  CHECK(found * 10 > findable * 9);
}

TEST_CASE("the abstraction calls a spec safe, or a state hopeless, only if it is") {
  std::size_t proved = 0;
  std::size_t lost = 0;
  compare_on_random_specs(
      600, {.aim = Query::Aim::EveryFinding},
      [&](const System& system, const Outcome& plain, Budget& budget) -> std::string {
        symbolic::Abstraction abstraction(system, possibilities_from(system, {}), budget);
        const std::vector<State> middle{
            plain.exploration->state_space()->state(StateId(plain.exploration->states() / 2))};
        if (abstraction.is_hopeless(middle)) {
          ++lost;
          if (ExplicitEngine(system, {}, 1, budget)
                  .check({.aim = Query::Aim::GoodEnd, .starts = middle})
                  .can_end_well == true)
            return "there is hope";
        }
        if (!abstraction.is_safe({})) return "";
        proved +=
            std::ranges::count(system.properties, Property::Kind::Invariant, &Property::kind) > 0 ? 1 : 0;
        return plain.verdict > Verdict::Violation ? "" : "it is not safe";
      });
  CHECK(proved > 5);
  CHECK(lost > 5);
}

TEST_CASE("saturation retraces a path to any state, also when it must collect garbage on the way") {
  std::size_t steps = 0;
  compare_on_random_specs(
      300, {.aim = Query::Aim::EveryFinding},
      [&](const System& system, const Outcome& plain, Budget& budget) -> std::string {
        Work work(budget, Work::kUnlimited);
        const symbolic::Domains domains = symbolic::first_domains(system, possibilities_from(system, {}), {});
        if (!plain.coverage.is_exhaustive || std::ranges::any_of(domains, &symbolic::Domain::is_open))
          return "";
        symbolic::Encoding encoding(system, domains, symbolic::order_by_element(system, domains), work);
        encoding.sets.collect_garbage_from(0);
        symbolic::Reachability reachable(encoding, encoding.starts({}));
        while (reachable.add_stage()) {
        }
        const State target =
            plain.exploration->state_space()->state(StateId(plain.exploration->states() - 1));
        const Path path = reachable.any_path_to(target);
        steps += path.steps.size();
        return is_initial(system, path.start) && replay(system, path).back() == target
                   ? ""
                   : "the path leads elsewhere";
      });
  CHECK(steps > 500);
}

}  // namespace unwedge::testing
