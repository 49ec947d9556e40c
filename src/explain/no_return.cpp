#include "explain/no_return.h"

#include <algorithm>
#include <map>

#include "explain/narrate.h"
#include "system/describe.h"
#include "system/replay.h"

namespace unwedge {
namespace {

/// The last state of the path from which a good end can be reached. Own steps never bring hope back, so
/// between two faults the hopeful states come first.
std::optional<std::size_t> last_hopeful(const System& system, const Path& path,
                                        const std::vector<State>& states, Prospects& prospects) {
  for (std::size_t end = states.size(); end > 0;) {
    std::size_t begin = end - 1;
    while (begin > 0 && system.steps[path.steps[begin - 1]].is_own()) --begin;
    if (prospects.can_end_well(states[begin])) {
      const auto lost = std::partition_point(
          states.begin() + std::ptrdiff_t(begin) + 1, states.begin() + std::ptrdiff_t(end),
          [&](const State& state) { return prospects.can_end_well(state); });
      return lost - states.begin() - 1;
    }
    end = begin;
  }
  return std::nullopt;
}

/// The own steps that keep a good end within reach. If some also take the harm out of the fatal step,
/// only those: the others merely put the choice off.
std::vector<std::string> alternatives(const System& system, const State& before, StepId fatal,
                                      Prospects& prospects) {
  // In a fleet, a few members speak for the rest.
  constexpr int kMostAlike = 3;
  std::map<std::string, int> tried;
  std::vector<std::string> defusing;
  std::vector<std::string> postponing;
  const Step& fatal_step = system.steps[fatal];
  for (const Step& step : system.steps) {
    // A timeout is an alternative only to another, since both need a quiet state.
    const bool may_fire = step.kind != Step::Kind::Timeout || fatal_step.kind == Step::Kind::Timeout;
    if (&step == &fatal_step || !step.is_own() || !may_fire || !guard_holds(system, step, before)) continue;
    const State after = successor(system, step, before);
    if (after == before || ++tried[without_indexes(step.name)] > kMostAlike || !prospects.can_end_well(after))
      continue;
    const bool defuses = fatal_step.kind == Step::Kind::Timeout || !guard_holds(system, fatal_step, after) ||
                         prospects.can_end_well(successor(system, fatal_step, after));
    std::vector<std::string>& names = defuses ? defusing : postponing;
    if (std::ranges::count(names, step.name) == 0) names.push_back(step.name);
  }
  return defusing.empty() ? postponing : defusing;
}

}  // namespace

report::PointOfNoReturn find_point_of_no_return(const System& system, const Path& path,
                                                Prospects& prospects) {
  const std::vector<State> states = replay(system, path);
  const std::optional<std::size_t> index = last_hopeful(system, path, states, prospects);
  if (!index) return {};
  const State& before = states[*index];
  return {index, alternatives(system, before, path.steps[*index], prospects),
          narrate(system, Path{before, prospects.lucky_walk(before)})};
}

}  // namespace unwedge
