// The interpreter finds a way out from one candidate. Z3 then widens each state on that way, from the last to
// the first, to all the states in which the same step is an exit too.

#include <algorithm>
#include <ranges>

#include "base/diagnostic.h"
#include "engines/smt/end_candidates.h"
#include "engines/smt/walk.h"

namespace unwedge::smt {

bool EndCandidates::is_cleared(const State& state, bool is_quiet) const {
  const auto has_it = [&](const Cube& cube) { return contains(cube, state); };
  const auto traps_it = [&](ExprId good_trap) { return is_true(encoding_.expressions, good_trap, state); };
  return std::ranges::any_of(good_traps_, traps_it) || std::ranges::any_of(cleared_, has_it) ||
         (is_quiet && std::ranges::any_of(cleared_if_quiet_, has_it));
}

bool EndCandidates::is_exit(const State& from, const State& to, bool is_quiet) const {
  return is_cleared(to, is_quiet) || std::ranges::any_of(measures_, [&](ExprId measure) {
           return evaluate(encoding_.expressions, measure, from) !=
                  evaluate(encoding_.expressions, measure, to);
         });
}

std::optional<std::vector<EndCandidates::Hop>> EndCandidates::nearest_exit(const State& start,
                                                                           bool is_quiet) {
  const System& system = encoding_.system;
  // What prompt steps reach from a quiet state is quiet. What a timeout reaches may not be.
  SearchTree<std::pair<State, bool>> seen;
  seen.add({start, is_quiet});
  Charge memory(effort_.session().budget());
  for (std::size_t at = 0; at < seen.size() && seen.size() < most_nearby_states(system); ++at) {
    const auto& [state, quiet] = seen[at];
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!(quiet ? step.is_own() : is_prompt(step))) continue;
      const std::optional<State> next = try_step(system, id, state);
      if (!next) continue;
      const auto [to, is_new] = seen.add({*next, quiet && is_prompt(step)}, {{id, at}});
      if (!is_new) continue;
      effort_.spend(1 + (system.steps.size() + measures_.size() + cleared_.size()) / 8);
      memory.add(2 * sizeof(seen[to]) + state.size() * sizeof(Value));
      if (!is_exit(state, *next, seen[to].second)) continue;
      const auto path = seen.path_to(to);
      std::vector<Hop> hops;
      hops.reserve(path.size());
      for (const auto& [taken, from] : path | std::views::reverse)
        hops.push_back({seen[from].first, taken, seen[from].second});
      return hops;
    }
  }
  return std::nullopt;
}

std::optional<std::vector<EndCandidates::Hop>> EndCandidates::exit_by_chance(State state) {
  const System& system = encoding_.system;
  std::mt19937_64 random(0);
  Path path{state};
  for (bool is_out = false; !is_out;) {
    effort_.spend(1 + (measures_.size() + cleared_.size()) / 8);
    const State from = state;
    const std::optional<StepId> step = take_random_step(system, state, is_prompt, random);
    if (!step || path.steps.size() > 8 * system.steps.size()) return std::nullopt;
    path.steps.push_back(*step);
    is_out = is_exit(from, state, false);
  }
  const auto leads_out = [&](const std::vector<StepId>& steps, const std::vector<State>& states) {
    return !steps.empty() && is_exit(states[states.size() - 2], states.back(), false);
  };
  shorten(system, path, leads_out, effort_);
  std::vector<Hop> hops;
  state = path.start;
  for (const StepId step : path.steps) {
    hops.push_back({state, step});
    state = *try_step(system, step, state);
  }
  std::ranges::reverse(hops);
  return hops;
}

void EndCandidates::clear_all_like(const Hop& hop) {
  const z3::expr is_chosen = solver_.name(encoding_.chooses(hop.step));
  const auto is_cleared_by_step = [&](Cube& cube) {
    Formulas assumptions{is_chosen, hop.is_quiet ? is_quiet_ : !is_quiet_};
    for (const z3::expr& bound : bounds_.of(cube)) assumptions.push_back(bound);
    if (solver_.satisfiable(assumptions)) return false;
    cube = bounds_.needed(cube);
    return true;
  };
  Cube cube = cube_of(encoding_.system, hop.from);
  if (!is_cleared_by_step(cube)) throw InternalError("Z3 and the interpreter disagree about a way out");
  for (const Bound& bound : Cube(cube)) {
    Cube wider = without(cube, bound);
    if (wider.size() < cube.size() && is_cleared_by_step(wider)) cube = std::move(wider);
  }
  add_cleared(
      {EndRefinement::Rule::Exit, encoding_.holds(condition_of(encoding_, cube)), hop.step, hop.is_quiet});
  (hop.is_quiet ? cleared_if_quiet_ : cleared_).push_back(std::move(cube));
}

bool EndCandidates::clear(const State& state) {
  if (is_cleared(state, true)) return true;
  catch_up();
  std::optional<std::vector<Hop>> hops = nearest_exit(state, false);
  if (!hops) hops = exit_by_chance(state);
  if (!hops && of_ == Of::BadEnds && has_timeouts(encoding_.system)) hops = nearest_exit(state, true);
  if (!hops) return false;
  for (const Hop& hop : *hops) clear_all_like(hop);
  return true;
}

}  // namespace unwedge::smt
