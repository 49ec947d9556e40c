#include "explain/no_return.h"

#include <algorithm>
#include <map>

#include "explain/narrate.h"
#include "explain/tuning.h"
#include "system/replay.h"

namespace unwedge {
namespace {

/// The last state of the path from which a good end can be reached. Own steps never bring hope back, so
/// between two faults the hopeful states come first.
std::optional<std::size_t> last_hopeful(const System& system, const Path& path,
                                        const std::vector<State>& states, GoodEndReachability& reachability) {
  for (std::size_t end = states.size(); end > 0;) {
    std::size_t begin = end - 1;
    while (begin > 0 && system.steps[path.steps[begin - 1]].is_own()) --begin;
    if (reachability.can_end_well(states[begin])) {
      const auto lost = std::partition_point(
          states.begin() + std::ptrdiff_t(begin) + 1, states.begin() + std::ptrdiff_t(end),
          [&](const State& state) { return reachability.can_end_well(state); });
      return lost - states.begin() - 1;
    }
    end = begin;
  }
  return std::nullopt;
}

/// The own steps that keep a good end within reach.
struct Alternatives {
  std::vector<std::string> defusing;    ///< They also take the harm out of the fatal step.
  std::vector<std::string> postponing;  ///< They merely put the choice off.
};

Alternatives alternatives(const System& system, const State& before, StepId fatal,
                          GoodEndReachability& reachability) {
  std::map<std::string, int> tried;
  Alternatives found;
  const Step& fatal_step = system.steps[fatal];
  for (const Step& step : system.steps) {
    // A timeout is an alternative only to another, since both need a quiet state.
    const bool may_fire = step.kind != Step::Kind::Timeout || fatal_step.kind == Step::Kind::Timeout;
    if (&step == &fatal_step || !step.is_own() || !may_fire || !guard_holds(system, step, before)) continue;
    const State after = successor(system, step, before);
    if (after == before || ++tried[step.path.text(IndexStyle::Dropped)] > explain_limits::kMostAlikeSteps ||
        !reachability.can_end_well(after))
      continue;
    const bool defuses = fatal_step.kind == Step::Kind::Timeout || !guard_holds(system, fatal_step, after) ||
                         reachability.can_end_well(successor(system, fatal_step, after));
    std::vector<std::string>& names = defuses ? found.defusing : found.postponing;
    if (std::ranges::count(names, step.name) == 0) names.push_back(step.name);
  }
  return found;
}

/// The first step of the lucky walk after which the fatal step can run and does no harm.
std::string first_safeguard(const System& system, const Path& lucky, const Step& fatal,
                            GoodEndReachability& reachability) {
  const std::vector<State> states = replay(system, lucky);
  for (std::size_t at = 1; at < states.size() && at <= explain_limits::kMostReachabilityQuestions; ++at) {
    if (!guard_holds(system, fatal, states[at])) break;
    if (reachability.can_end_well(successor(system, fatal, states[at])))
      return system.steps[lucky.steps[at - 1]].name;
  }
  return "";
}

}  // namespace

PointOfNoReturn find_point_of_no_return(const System& system, const Path& path,
                                        GoodEndReachability& reachability) {
  const std::vector<State> states = replay(system, path);
  const std::optional<std::size_t> index = last_hopeful(system, path, states, reachability);
  if (!index) return {};
  const State& before = states[*index];
  const Step& fatal = system.steps[path.steps[*index]];
  const Alternatives others = alternatives(system, before, path.steps[*index], reachability);
  const Path lucky{before, reachability.lucky_walk(before)};
  if (!others.defusing.empty()) return {index, others.defusing, narrate(system, lucky)};
  PointOfNoReturn point{index, others.postponing, narrate(system, lucky)};
  // The point stands without this refinement, which asks the most questions.
  if (fatal.kind == Step::Kind::Ordinary)
    is_affordable([&] { point.safe_after = first_safeguard(system, lucky, fatal, reachability); });
  return point;
}

}  // namespace unwedge
