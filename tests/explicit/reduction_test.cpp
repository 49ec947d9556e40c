#include <array>

#include "engines/explicit/exploration.h"
#include "random/random_spec.h"
#include "random/reference.h"
#include "support/catch.h"
#include "system/replay.h"
#include "system/spec.h"

namespace unwedge::testing {
namespace {

/// Each alone, then all together.
constexpr std::array<Reductions, 5> kChoices{{{.symmetry = true},
                                              {.partial_order = true},
                                              {.partial_order = true, .favour_progress = true},
                                              {.slicing = true},
                                              Reductions::all()}};
constexpr std::uint64_t kMostStates = 5'000;

struct Comparison {
  bool compared = false;
  std::string disagreement;
  std::array<bool, kChoices.size()> saved{};
};

/// Whether the path can be walked, and ends where the finding says. The reference decides that.
bool shows(const System& system, const Finding& finding, const Path& path) {
  State state = path.start;
  try {
    for (const StepId step : path.steps) {
      if (!guard_holds(system, system.steps[step], state)) return false;
      if (system.steps[step].kind == Step::Kind::Timeout && !Reference::is_quiet(system, state)) return false;
      state = successor(system, system.steps[step], state);
    }
  } catch (const EvaluationError&) {
    return false;
  }
  if (finding.verdict == Verdict::Violation)
    return !holds(system, system.properties[*finding.property].condition, state);
  const System own_steps = without_faults(system);
  const Reference from_there(own_steps, {state}, true);
  return from_there.verdict == finding.verdict && from_there.trace.empty();
}

std::string fault_in_trace(const System& system, const Finding& finding) {
  confirm(system, finding);
  if (finding.verdict < Verdict::Violation || finding.verdict > Verdict::Livelock) return "";
  try {
    if (!shows(system, finding, *finding.path)) return "the trace does not show the finding";
    for (std::size_t at = 0; at < finding.path->steps.size(); ++at) {
      Path shorter = *finding.path;
      shorter.steps.erase(shorter.steps.begin() + std::ptrdiff_t(at));
      if (shows(system, finding, shorter)) return "a step of the trace can be left out";
    }
  } catch (const Reference::TooLarge&) {
    return "";
  }
  return "";
}

std::string difference(const Exploration& plain, const Exploration& reduced, const Exploration& alarms) {
  // Where a violation and something invalid can both be reached, either may be met first.
  const bool either = alarms.verdict() == Verdict::Invalid && plain.verdict() == Verdict::Violation;
  const bool or_the_other = plain.verdict() == Verdict::Invalid && reduced.verdict() == Verdict::Violation;
  if (reduced.verdict() != plain.verdict() && !or_the_other &&
      !(either && reduced.verdict() == Verdict::Invalid)) {
    return "the verdict is " + std::string(name_of(reduced.verdict()));
  }
  if (plain.is_exhaustive()) {
    const auto fired = reduced.fired();
    for (const StepId step : fired.ids()) {
      if (plain.state_space()->fired[step] && !fired[step]) return "a step is said never to fire";
    }
  }
  return reduced.finding() ? fault_in_trace(plain.system(), *reduced.finding()) : "";
}

Comparison compare(const System& system) {
  Budget budget({});
  const Exploration alarms(system, {.keep_going = true, .most_states = kMostStates, .with_trace = false},
                           budget);
  if (alarms.limit()) return {};
  const Exploration plain(system, {}, budget);
  Comparison comparison{true};
  for (std::size_t choice = 0; choice < kChoices.size() && comparison.disagreement.empty(); ++choice) {
    try {
      const Exploration reduced(system, {.reductions = kChoices[choice]}, budget);
      comparison.disagreement = difference(plain, reduced, alarms);
      comparison.saved[choice] = reduced.states() < plain.states();
      if (choice + 1 == kChoices.size()) {
        const Exploration threaded(system, {.threads = 2, .reductions = kChoices[choice], .most_lanes = 3},
                                   budget);
        if (threaded.states() != reduced.states()) comparison.disagreement = "threads change the count";
        const Exploration going_on(system, {.reductions = kChoices[choice], .keep_going = true}, budget);
        if (going_on.verdict() != alarms.verdict())
          comparison.disagreement = "going on gives another verdict";
        if (going_on.finding()) confirm(system, *going_on.finding());
      }
    } catch (const std::logic_error& bug) {
      comparison.disagreement = bug.what();
    }
    if (!comparison.disagreement.empty())
      comparison.disagreement += ", with choice " + std::to_string(choice);
  }
  return comparison;
}

struct Reduced {
  Verdict verdict;
  std::size_t states;
  std::vector<std::size_t> groups;
};

Reduced reduce(const System& system, Reductions reductions = Reductions::all()) {
  Budget budget({});
  const Exploration exploration(system, {.threads = 2, .reductions = reductions}, budget);
  if (exploration.finding()) confirm(system, *exploration.finding());
  Reduced reduced{exploration.verdict(), exploration.states(), {}};
  for (const Group& group : exploration.model()->symmetry().groups) reduced.groups.push_back(group.size());
  return reduced;
}

std::vector<std::size_t> groups_in(const std::string& text) {
  const std::string cell =
      "component Cell(may: bool = true) { var on = false; step set when may { on = true } }\n";
  return reduce(lower_text(cell + text), {.symmetry = true}).groups;
}

}  // namespace

TEST_CASE("on random specs, no reduction changes a verdict, and traces are real and minimal") {
  std::size_t compared = 0;
  std::array<std::size_t, kChoices.size()> saved{};
  for (std::uint64_t seed = 0; compared < seed_count(600); ++seed) {
    const std::string text = random_spec(seed);
    const Comparison comparison = compare(lower_text(text));
    if (!comparison.disagreement.empty()) {
      FAIL("seed " << seed << ": " << comparison.disagreement << "\n"
                   << shrink(text,
                             [](const System& smaller) { return !compare(smaller).disagreement.empty(); }));
    }
    compared += comparison.compared ? 1 : 0;
    for (std::size_t choice = 0; choice < saved.size(); ++choice)
      saved[choice] += comparison.saved[choice] ? 1 : 0;
  }
  for (std::size_t choice = 0; choice < saved.size(); ++choice) {
    INFO("choice " << choice << " saves states in " << saved[choice] << " of " << compared);
    CHECK(saved[choice] * 5 >= compared);
  }
}

TEST_CASE("symmetry is found where it holds, and nowhere else") {
  using Sizes = std::vector<std::size_t>;
  const std::string all_on = "\ngoal done: cells.all(c, c.on)";
  CHECK(groups_in("cells = [4]Cell()" + all_on) == Sizes{4});
  CHECK(groups_in("a = Cell()\nb = Cell()\nc = Cell()\ngoal done: a.on && b.on && c.on") == Sizes{3});
  CHECK(groups_in("cells = [i: 4]Cell(i != 2)" + all_on) == Sizes{3});
  CHECK(groups_in("cells = [4]Cell()\ngoal done: cells[0].on") == Sizes{3});
  CHECK(groups_in("cells = [i: 4]Cell(!cells[(i + 1) % 4].on)" + all_on).empty());
  CHECK(
      groups_in("cells = [3]Cell()\nprocess p { for c in cells { step wait when c.on } }" + all_on).empty());
  CHECK(groups_in("first = [3]Cell()\ncells = [i: 3]Cell(first[i].on)" + all_on) == Sizes{3});
  CHECK(groups_in("component Rack { cells = [2]Cell() }\nracks = [3]Rack()\n"
                  "goal done: racks.all(r, r.cells.all(c, c.on))") == Sizes{2, 2, 2, 3});
  const std::string pointer =
      "cells = [3]Cell()\nvar last in cells = none\nstep note(c in cells) when c.on { last = c }\n";
  CHECK(groups_in(pointer + "goal done: last != none && last.on") == Sizes{3});
  CHECK(groups_in(pointer + "reachable second: last == cells[1]") == Sizes{2});
}

TEST_CASE("partial order does not let a loop put the other steps off") {
  const System system = lower_text(R"(
    var tick = false
    var broken = false
    step spin { tick = !tick }
    step damage { broken = true }
    invariant sound: !broken)");
  CHECK(reduce(system, {.partial_order = true}).verdict == Verdict::Violation);
}

TEST_CASE("partial order judges a goal on the whole of an end") {
  const System system = lower_text(R"(
    var tick = false
    var up = true
    step spin { tick = !tick }
    step flap { up = !up }
    goal steady: up)");
  CHECK(reduce(system, {.partial_order = true}).verdict == Verdict::Livelock);
}

TEST_CASE("slicing drops what no property reads, but not what can be invalid") {
  const std::string spec =
      "var done = false\nstep finish { done = true }\ngoal over: done\nvar n: 0..50 = 0\n";
  CHECK(reduce(lower_text(spec + "step set(k in 0..50) { n = k }"), {.slicing = true}).states == 2);
  CHECK(reduce(lower_text(spec + "step count { n = n + 1 }"), {.slicing = true}).verdict == Verdict::Invalid);
}

TEST_CASE("whole fleets fit") {
  const Spec fleet = Spec::load("tests/bench/fleet-drain.uw");
  const Reduced fifty = reduce(fleet.lower(std::nullopt, {{"size", "50"}, {"budget", "4"}}));
  CHECK(fifty.verdict == Verdict::Ok);
  CHECK(fifty.states <= 282'625);
  CHECK(reduce(fleet.lower(std::nullopt, {{"size", "50"}, {"budget", "4"}, {"fixed", "false"}})).verdict ==
        Verdict::Deadlock);

  const System twelve = Spec::load("tests/bench/twelve-nodes.uw").lower(std::nullopt);
  CHECK(reduce(twelve).states < 100'000);
  CHECK(reduce(twelve, {.partial_order = true}).states < 100'000);
}

}  // namespace unwedge::testing
