#include "explain/window/ordering.h"

#include <map>
#include <set>

#include "system/replay.h"
#include "system/tolerant.h"

namespace unwedge::smt {
namespace {

std::vector<VariableId> changed_between(const State& before, const State& after) {
  std::vector<VariableId> changed;
  for (const VariableId variable : before.ids()) {
    if (before[variable] != after[variable]) changed.push_back(variable);
  }
  return changed;
}

std::vector<std::vector<Event>> dependencies_in(const System& system, const Path& path,
                                                const std::vector<State>& states) {
  std::vector<std::vector<Event>> after;
  std::map<VariableId, Event> last_change;
  std::map<VariableId, std::vector<Event>> users;  // Since that change.
  std::map<StepId, Event> last_firing;
  for (Event event = 0; event < path.steps.size(); ++event) {
    const Step& step = system.steps[path.steps[event]];
    std::set<Event> earlier;
    if (last_firing.contains(path.steps[event])) earlier.insert(last_firing[path.steps[event]]);
    last_firing[path.steps[event]] = event;
    for (const auto& variables : {reads_of(system, step), writes_of(step)}) {
      for (const VariableId variable : variables) {
        if (last_change.contains(variable)) earlier.insert(last_change[variable]);
        users[variable].push_back(event);
      }
    }
    for (const VariableId variable : changed_between(states[event], states[event + 1])) {
      earlier.insert(users[variable].begin(), users[variable].end());
      users.erase(variable);
      last_change[variable] = event;
    }
    earlier.erase(event);
    after.emplace_back(earlier.begin(), earlier.end());
  }
  return after;
}

/// The last event before `end` to fire the step, and the last to change each variable of its guard.
std::vector<Event> causes_of(const System& system, const Path& path, const std::vector<State>& states,
                             StepId step, Event end) {
  std::vector<ExprId> conditions;
  for (const Conjunct& conjunct : system.steps[step].guard) conditions.push_back(conjunct.condition);
  std::vector<VariableId> read = system.expressions.variables_in(conditions);
  std::vector<Event> causes;
  bool has_fired = false;
  for (Event event = end; event-- > 0;) {
    const auto changes = [&](VariableId variable) {
      return states[event][variable] != states[event + 1][variable];
    };
    const bool is_last_firing = path.steps[event] == step && !std::exchange(has_fired, true);
    if (std::erase_if(read, changes) > 0 || is_last_firing) causes.push_back(event);
  }
  return causes;
}

}  // namespace

Ordering ordering_of(const System& system, const Path& path) {
  const std::vector<State> states = replay(system, path);
  Ordering ordering{dependencies_in(system, path, states)};
  std::map<StepId, std::size_t> running;
  for (Event event = 0; event < path.steps.size(); ++event) {
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!is_enabled(system, step, states[event])) {
        if (const auto stopped = running.extract(id)) ordering.stretches[stopped.mapped()].end = event - 1;
      } else if (running.try_emplace(id, ordering.stretches.size()).second) {
        ordering.stretches.push_back(
            {id, timed::bounds_of(system, step), causes_of(system, path, states, id, event)});
      }
    }
    EnabledInterval& fired = ordering.stretches[running.extract(path.steps[event]).mapped()];
    fired.end = event;
    fired.fires = true;
  }
  for (const auto& [id, index] : running) {
    if (!is_enabled(system, system.steps[id], states.back()))
      ordering.stretches[index].end = path.steps.size() - 1;
  }
  return ordering;
}

}  // namespace unwedge::smt
