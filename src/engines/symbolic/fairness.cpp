#include "engines/symbolic/fairness.h"

#include <algorithm>

#include "engines/symbolic/shortest_path.h"
#include "system/replay.h"

namespace unwedge::symbolic {
namespace {

class LoopSearch {
 public:
  LoopSearch(Encoding& encoding, Cycles& cycles, const Set& quiet)
      : encoding_(encoding), quiet_(quiet), cycles_(cycles), own_steps_(encoding.own_steps()) {
    std::map<ProcessId, std::size_t> actor_of;
    for (const StepId id : own_steps_) {
      const std::optional<ProcessId> process = encoding.system.steps[id].process;
      const std::size_t actor =
          process ? actor_of.try_emplace(*process, actors_.size()).first->second : actors_.size();
      if (actor == actors_.size()) actors_.emplace_back();
      actors_[actor].push_back(id);
    }
  }

  /// A fair loop within the set, through a state where one of the properties is false.
  std::optional<FairLoop> run(Set states, const std::vector<PropertyId>& properties) {
    std::vector<Function> unmet;
    unmet.reserve(properties.size());
    for (const PropertyId id : properties)
      unmet.push_back(encoding_.has_value(encoding_.system.properties[id].condition, 0));
    const auto unmet_in = [&](const Set& set) { return set - encoding_.where_none(set, unmet); };

    for (Set before; !states.empty() && !(states == before);) {
      before = states;
      do {
        states = without_idle_actors(states);
      } while (!states.empty() && (cycles_.confine_to(states) || cycles_.confine_changes_to(states)));
      if (states.empty()) break;
      Transitions& moves = moves_.emplace(encoding_, own_steps_, quiet_, restriction());
      states = moves.backward(unmet_in(states), states);
      states = moves.backward(moves.predecessors(states, states), states);
      // Not needed for the result, but it wears an acyclic part down from both sides.
      states = moves.forward(moves.successors(states), states);
      for (std::size_t at = 0; at < actors_.size() && !states.empty(); ++at) {
        const Set pauses = paused(actors_[at], states);
        if (pauses != states) states = moves.backward(pauses | taking_turn(actors_[at], states), states);
      }
    }
    if (states.empty()) return std::nullopt;

    const Set component = terminal_component(states);
    const State start = encoding_.state_in(unmet_in(component));
    const auto starved = std::ranges::find_if(properties, [&](PropertyId id) {
      return !holds(encoding_.system, encoding_.system.properties[id].condition, start);
    });
    return FairLoop{*starved, fair_walk(start, component)};
  }

 private:
  using Actor = std::vector<StepId>;

  Transitions::Restriction restriction() {
    return [this](StepId step) { return cycles_.may_repeat(step); };
  }

  /// Drops the states where nothing can repeat, or where an actor is enabled for good and has no turn.
  Set without_idle_actors(const Set& states) {
    std::vector<Function> repeating;
    std::vector<Function> passed_over;
    for (const Actor& actor : actors_) {
      for (const StepId step : actor) repeating.push_back(cycles_.may_repeat(step));
      if (std::ranges::any_of(actor, [&](StepId step) { return cycles_.may_ever_repeat(step); })) continue;
      for (const StepId id : actor) {
        const Step& step = encoding_.system.steps[id];
        const auto is_frozen = [&](VariableId variable) { return cycles_.is_frozen(variable); };
        if (step.kind != Step::Kind::Timeout &&
            std::ranges::all_of(reads_of(encoding_.system, {.guard = step.guard}), is_frozen))
          passed_over.push_back(encoding_.updates[id].enabled);
      }
    }
    if (std::ranges::count(repeating, Functions::kFalse) == std::ssize(repeating)) return {};
    const Set fair = encoding_.where_none(states, std::move(passed_over));
    return fair - encoding_.where_none(fair, std::move(repeating));
  }

  Set paused(const Actor& actor, const Set& states) {
    std::vector<Function> prompt;
    std::vector<Function> timeouts;
    for (const StepId step : actor)
      (encoding_.system.steps[step].kind == Step::Kind::Timeout ? timeouts : prompt)
          .push_back(encoding_.updates[step].enabled);
    const Set waiting = encoding_.where_none(states, std::move(prompt));
    return timeouts.empty() ? waiting
                            : (waiting - quiet_) | encoding_.where_none(waiting, std::move(timeouts));
  }

  Set taking_turn(const Actor& actor, const Set& states) {
    return Transitions(encoding_, actor, quiet_, restriction()).predecessors(states, states);
  }

  Set terminal_component(Set states) {
    while (true) {
      const Set pivot = encoding_.sets.only(encoding_.sets.first(states));
      const Set ahead = moves_->forward(pivot, states);
      states = ahead - moves_->backward(pivot, ahead);
      if (states.empty()) return ahead;
    }
  }

  /// Walks to a turn or a pause of each actor that has had neither, and then home.
  Path fair_walk(const State& start, const Set& component) {
    Path walk{start};
    State at = start;
    Set visited = encoding_.only(start);
    const auto go_to = [&](const Set& target) {
      const Path leg = short_path(encoding_, *moves_, encoding_.only(at), component, target);
      for (State& state : replay(encoding_.system, leg))
        visited = visited | encoding_.only(at = std::move(state));
      walk = joined(std::move(walk), leg);
    };
    const auto take_turn = [&](Transitions& turns) {
      go_to(turns.predecessors(component, component));
      const State next = encoding_.state_in(turns.successors(encoding_.only(at)) & component);
      walk.steps.push_back(turns.step_between(at, next));
      visited = visited | encoding_.only(at = next);
    };
    for (const Actor& actor : actors_) {
      if (std::ranges::find_first_of(walk.steps, actor) != walk.steps.end() ||
          !paused(actor, visited).empty())
        continue;
      Transitions turns(encoding_, actor, quiet_, restriction());
      if (turns.predecessors(component, component).empty()) {
        go_to(paused(actor, component));
      } else {
        take_turn(turns);
      }
    }
    if (walk.steps.empty()) take_turn(*moves_);
    go_to(encoding_.only(start));
    return walk;
  }

  Encoding& encoding_;
  const Set& quiet_;
  Cycles& cycles_;
  std::vector<StepId> own_steps_;
  std::vector<Actor> actors_;
  std::optional<Transitions> moves_;
};

}  // namespace

std::optional<FairLoop> find_starving_loop(Encoding& encoding, Cycles& cycles, const Set& closed,
                                           const Set& quiet) {
  cycles.leave_out_transient_steps();
  const Cycles::Facts facts = cycles.facts();
  std::vector<PropertyId> goals;
  for (const PropertyId id : encoding.system.properties.ids()) {
    const Property& property = encoding.system.properties[id];
    if (property.kind == Property::Kind::Goal) goals.push_back(id);
    if (property.kind != Property::Kind::Recurring) continue;
    const Set unmet = encoding.where(closed, encoding.has_value(property.condition, 0));
    if (auto loop = LoopSearch(encoding, cycles, quiet).run(unmet, {id})) return loop;
    cycles.go_back_to(facts);
  }
  return goals.empty() ? std::nullopt : LoopSearch(encoding, cycles, quiet).run(closed, goals);
}

}  // namespace unwedge::symbolic
