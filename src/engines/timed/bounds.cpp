#include "engines/timed/bounds.h"

#include <algorithm>

#include "base/duration.h"
#include "system/tolerant.h"

namespace unwedge::timed {

namespace {

/// A window's times are not held to ten years, and may be further apart than kForever.
bool exceeds(Ticks taken, Ticks bound) {
  return bound != kForever && taken > bound;
}

}  // namespace

FiringInterval bounds_of(const System& system, const Step& step) {
  if (!step.is_own() && !step.delay) return {};
  const Delay& delay = system.delay_of(step);
  const bool has_latest = delay.latest != Delay::kNoLimit;
  return {std::min<Ticks>(delay.earliest.count(), kForever - 1),
          has_latest ? std::min<Ticks>(delay.latest.count(), kForever - 1) : kForever,
          has_latest && step.is_own()};
}

std::string describe(const FiringInterval& bounds) {
  const std::string earliest = duration_text(bounds.earliest);
  if (bounds.latest == kForever) return earliest + " or more";
  return bounds.earliest == bounds.latest ? earliest : earliest + ".." + duration_text(bounds.latest);
}

void ClockValuation::enter(const System& system, const State& state) {
  for (const StepId id : system.steps.ids()) {
    if (is_enabled(system, system.steps[id], state)) {
      started.try_emplace(id, now);
    } else {
      started.erase(id);
    }
  }
}

std::string ClockValuation::objection(const System& system, StepId step, Ticks time) const {
  if (time < now) return "that is before the step ahead of it";
  const auto own = started.find(step);
  if (own == started.end()) return "it is not enabled";
  const FiringInterval bounds = bounds_of(system, system.steps[step]);
  if (const Ticks taken = time - own->second; taken < bounds.earliest || exceeds(taken, bounds.latest)) {
    return "it takes " + describe(bounds) + ", and not " + duration_text(taken);
  }
  for (const auto& [other, since] : started) {
    const Ticks limit = bounds_of(system, system.steps[other]).limit();
    if (exceeds(time - since, limit))
      return system.steps[other].name + " is due by " + duration_text(since + limit);
  }
  return "";
}

void ClockValuation::fire(const System& system, StepId step, Ticks time, const State& next) {
  now = time;
  started.erase(step);
  enter(system, next);
}

std::optional<std::size_t> first_untimely(const System& system, const TimedPath& timed) {
  State state = timed.path.start;
  ClockValuation watch;
  watch.enter(system, state);
  for (std::size_t index = 0; index < timed.times.size(); ++index) {
    const StepId step = timed.path.steps[index];
    if (!watch.objection(system, step, timed.times[index]).empty()) return index;
    state = successor(system, system.steps[step], state);
    watch.fire(system, step, timed.times[index], state);
  }
  return std::nullopt;
}

}  // namespace unwedge::timed
