#include "explore/timeouts.h"

#include <algorithm>

#include "explore/components.h"

namespace unwedge {
namespace {

bool is_timeout(const Step& step) {
  return step.kind == Step::Kind::Timeout;
}

}  // namespace

bool has_timeouts(const System& system) {
  return std::ranges::any_of(system.steps, is_timeout);
}

void collect_quiet_states(StateSpace& space, SearchOptions options, StateStore& quiet) {
  // A nearer violation may lie behind a timeout, so alarms are left to the search proper.
  options.stop_at.reset();
  options.prepare_for_ends = true;
  std::vector<const Step*> timeouts;
  for (const Step& step : space.system.steps) {
    if (is_timeout(step)) timeouts.push_back(&step);
  }

  while (space.expanded < space.size()) {
    const StateId wave_start(space.expanded);
    search(space, options);
    std::pmr::vector<StateId> in_ends(&space.budget);
    {
      StateGraph graph(space);
      for_each_end(graph, wave_start, [&](std::span<const StateId> members) {
        in_ends.insert(in_ends.end(), members.begin(), members.end());
      });
    }
    for (const StateId id : in_ends) {
      space.budget.check_time();
      const State state = space.state(id);
      for (const Step* timeout : timeouts) {
        try {
          if (!guard_holds(space.system, *timeout, state)) continue;
          quiet.add(space.store[id]);
          space.store.add(space.layout.pack(successor(space.system, *timeout, state)).data());
        } catch (const EvaluationError&) {
          quiet.add(space.store[id]);  // So that the search proper meets the error, and reports it.
        }
      }
    }
  }
}

}  // namespace unwedge
