#include "timed/bounds.h"

#include <algorithm>

#include "explain/region.h"
#include "language/duration.h"

namespace unwedge::timed {

Bounds bounds_of(const System& system, const Step& step) {
  if (!step.is_own() && !step.delay) return {};
  const Delay& delay = system.delay_of(step);
  const bool has_latest = delay.latest != Delay::kNoLimit;
  return {std::min<Ticks>(delay.earliest.count(), kForever - 1),
          has_latest ? std::min<Ticks>(delay.latest.count(), kForever - 1) : kForever,
          has_latest && step.is_own()};
}

std::string describe(const Bounds& bounds) {
  const std::string earliest = duration_text(bounds.earliest);
  if (bounds.latest == kForever) return earliest + " or more";
  return bounds.earliest == bounds.latest ? earliest : earliest + ".." + duration_text(bounds.latest);
}

bool is_enabled(const System& system, const Step& step, const State& state) {
  return step.is_explored() && std::ranges::all_of(step.guard, [&](const Conjunct& conjunct) {
           return try_evaluate(system.expressions, conjunct.condition, state).value_or(0) != 0;
         });
}

std::optional<std::size_t> first_untimely(const System& system, const TimedPath& timed) {
  Table<StepId, std::optional<Ticks>> since(system.steps.size());
  State state = timed.path.start;
  Ticks now = 0;
  for (std::size_t index = 0; index < timed.times.size(); ++index) {
    const Ticks then = timed.times[index];
    if (then < now) return index;
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      since[id] = is_enabled(system, step, state) ? since[id].value_or(now) : std::optional<Ticks>();
      if (since[id] && then - *since[id] > bounds_of(system, step).limit()) return index;
    }
    const StepId id = timed.path.steps[index];
    const Bounds bounds = bounds_of(system, system.steps[id]);
    if (!since[id] || then - *since[id] < bounds.earliest || then - *since[id] > bounds.latest) return index;
    since[id].reset();
    state = successor(system, system.steps[id], state);
    now = then;
  }
  return std::nullopt;
}

}  // namespace unwedge::timed
