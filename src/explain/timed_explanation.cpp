#include "explain/timed_explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/duration.h"
#include "base/phrases.h"
#include "explain/end_account.h"
#include "explain/narrate.h"
#include "system/describe.h"
#include "system/search_tree.h"

namespace unwedge::timed {
namespace {

void stamp(std::vector<TraceStep>& trace, const std::vector<Ticks>& times) {
  for (std::size_t index = 0; index < times.size(); ++index) trace[index].time = times[index];
}

/// The steps of the rut's moves that pass the test, each once.
template <class Test>
std::vector<StepId> steps_in(const Rut& rut, Test test) {
  std::vector<StepId> steps;
  for (const Move* move : rut.moves) {
    if (test(*move) && std::ranges::count(steps, move->step) == 0) steps.push_back(move->step);
  }
  return steps;
}

/// The moves that are enabled in the rut, and whose time never comes there.
std::vector<const Move*> outrun_in(const Places& places, const Rut& rut) {
  const std::set<const Move*> made(rut.moves.begin(), rut.moves.end());
  std::vector<const Move*> outrun;
  for (const StateId place : rut.places) {
    for (const Move& move : places[place].moves) {
      if (move.is_own && !made.contains(&move)) outrun.push_back(&move);
    }
  }
  return outrun;
}

/// The outrun move that begins the shortest way to the property if durations are ignored. Null if none is
/// found.
const Move* missed_way_out(const Places& places, const Rut& rut, const std::vector<const Move*>& outrun,
                           ExprId condition) {
  constexpr std::size_t kMostValues = 2'000'000;
  const System& system = places.system();
  SearchTree<> seen;
  for (const StateId place : rut.places) seen.add(places.state(place));
  const std::size_t first_outside = seen.size();
  std::vector<const Move*> way_to_root(first_outside);
  for (const Move* move : outrun) {
    std::optional<State> next = try_step(system, move->step, places.state(move->from));
    if (next && seen.add(std::move(*next)).second) way_to_root.push_back(move);
  }
  for (std::size_t at = first_outside;
       at < seen.size() && seen.size() * system.variables.size() < kMostValues; ++at) {
    places.budget().check_time();
    if (is_true(system.expressions, condition, seen[at]))
      return way_to_root[at < way_to_root.size() ? at : seen.path_to(at).front().node];
    seen.expand(system, at, &Step::is_own);
  }
  return nullptr;
}

void tell_outrun(const Places& places, const Rut& rut, const Move& missed, Explanation& told) {
  const System& system = places.system();
  const Step& step = system.steps[missed.step];
  const bool ever_fires = std::ranges::count(rut.moves, missed.step, &Move::step) > 0;
  // A step that never fires loses its clock to others. One that does is never due in the right state.
  const std::vector<StepId> rivals = steps_in(rut, [&](const Move& move) {
    if (ever_fires) return move.from == missed.from;
    const std::vector<Move>& moves = places[move.from].moves;
    const auto same = std::ranges::find(moves, missed.step, &Move::step);
    return same != moves.end() && move.targets[same->clock] == 0;
  });
  std::vector<std::string> names;
  names.reserve(rivals.size());
  for (const StepId rival : rivals) {
    names.push_back(
        fmt::format("{} ({})", system.steps[rival].name, describe(bounds_of(system, system.steps[rival]))));
  }
  const std::string needed = duration_text(bounds_of(system, step).earliest);
  Wait wait{refer_to(system, missed.step)};
  wait.waits_for = needed + (ever_fires ? " to be up at the right moment" : " without interruption");
  wait.runs_in_vain = ever_fires;
  wait.condition_location = system.sources->locate(system.delay_of(step).span.value_or(step.span));
  told.dead_end = {wait.waits_for, fmt::format("{}{} always comes first", names.size() > 1 ? "one of " : "",
                                               listed(names, 4))};
  told.lead_in = {std::move(wait)};
}

void tell_waits(const Places& places, const Rut& rut, const std::vector<const Move*>& outrun,
                PropertyId property, Explanation& told) {
  const System system = without_faults(places.system());
  const Model model(system, Reductions(), places.budget());
  StateSpace space(model, {}, Limits::kMostStates, places.budget());
  std::vector<StateId> members;
  members.reserve(rut.places.size());
  for (const StateId place : rut.places)
    members.push_back(space.store.add(model.image(places.state(place)).data()));
  Writes writes(places.system());
  Waits waits = explain_waits(space.system, Region(space, members, writes.expressions()), writes, property);
  told.unmet = waits.unmet;
  // The waits take it that a step which is enabled can fire, so they stand only if they name no step that
  // cannot.
  for (const Move* move : outrun) {
    const auto is_named = [&](const auto& list) {
      return std::ranges::count(list, move->step, &ClaimedWait::step) > 0;
    };
    if (is_named(waits.lead_in) || is_named(waits.cycle)) return;
    if (waits.dead_end && waits.dead_end->reason.find(system.steps[move->step].name) != std::string::npos)
      return;
  }
  add_waits(std::move(waits), told);
}

void tell_hang(const Places& places, const TimedFinding& found, Explanation& told) {
  const System& system = places.system();
  const Rut& rut = *found.rut;
  const PropertyId property = *found.finding.property;
  for (const StepId step : steps_in(rut, [](const Move&) { return true; }))
    told.repeats.push_back(narrate(system, step));
  told.unmet = told.property->condition;
  if (found.is_certain && system.fault_budgets.empty()) told.certainty = Certainty::Always;
  if (found.finding.verdict == Verdict::Livelock) {
    told.undone_by = names_of(system, steps_in(rut, [&](const Move& move) {
                                return places[move.from].meets[property] && !places[move.to].meets[property];
                              }));
    return;
  }
  const std::vector<const Move*> outrun = outrun_in(places, rut);
  if (const Move* missed = missed_way_out(places, rut, outrun, system.properties[property].condition)) {
    tell_outrun(places, rut, *missed, told);
  } else {
    tell_waits(places, rut, outrun, property, told);
  }
}

void tell_standstill(const System& system, const Rut& rut, Explanation& told) {
  const std::vector<StepId> steps = steps_in(
      rut, [&](const Move& move) { return bounds_of(system, system.steps[move.step]).limit() == 0; });
  const Step& first = system.steps[steps.front()];
  told.trace.push_back(narrate(system, steps.front()));
  told.error =
      diagnose(*system.sources, system.delay_of(first).span.value_or(first.span), "time-stands-still",
               fmt::format("time stands still, since {} can only repeat for ever with no delay",
                           listed(names_of(system, steps), 4)),
               "give a step of the loop some time, as in `after 0s..1ms`");
}

}  // namespace

std::vector<TraceStep> narrate_run(const TimedExploration& exploration, const Run& run) {
  const TimedPath timed = exploration.path_of(run);
  std::vector<TraceStep> trace = narrate(exploration.places()->system(), timed.path);
  stamp(trace, timed.times);
  return trace;
}

Explanation account_of(const TimedExploration& exploration, const TimedFinding& found,
                       std::vector<Warning>& warnings) {
  const Places& places = *exploration.places();
  const System& system = places.system();
  if (!found.run) {
    Explanation told = narrate(system, found.finding);
    told.unmet = told.property->condition;
    return told;
  }
  TimedPath timed = exploration.path_of(*found.run);
  Finding finding = found.finding;
  // Whether a path enters a timed end is not for the interpreter to say.
  if (!found.rut) finding.path = timed.path;
  Explanation told = narrate(system, finding);
  if (found.rut) tell_path(system, timed.path, told);
  if (finding.failing_step)
    timed.times.push_back((timed.times.empty() ? 0 : timed.times.back()) + found.run->waits.back());
  stamp(told.trace, timed.times);
  if (finding.verdict == Verdict::Violation) told.unmet = told.property->condition;
  if (!found.rut) return told;
  if (finding.verdict == Verdict::Invalid) {
    tell_standstill(system, *found.rut, told);
    return told;
  }
  try {
    tell_hang(places, found, told);
  } catch (const LimitReached&) {
    warnings.push_back(explanation_cut_short());
  }
  return told;
}

}  // namespace unwedge::timed
