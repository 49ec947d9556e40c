#include "commands/replay/recheck.h"

#include <fmt/core.h>

#include <algorithm>

#include "engines/explicit/exploration.h"
#include "engines/timed/exploration.h"

namespace unwedge {
namespace {

RecheckResult stands(const std::string& reason) {
  return {true, "The finding still stands: " + reason + "."};
}

RecheckResult falls(const std::string& reason) {
  return {false, "The finding no longer stands: " + reason + "."};
}

RecheckResult recheck_step(const System& system, const std::string& name, const State& state) {
  try {
    for (const Step& step : system.steps) {
      if (step.name == name && step.is_explored() && guard_holds(system, step, state))
        successor(system, step, state);
    }
  } catch (const EvaluationError& error) {
    return stands(fmt::format("in {}, {}", name, error.what()));
  }
  return falls(name + " does nothing invalid there");
}

RecheckResult recheck_hang(const System& system, const Property& property, Verdict saved, const State& state,
                           const CheckOptions& options) {
  // A fault is never a way out, so only the system's own steps are followed.
  System alone = without_faults(system);
  alone.properties = {};
  const PropertyId id = alone.properties.add(property);
  alone.weak_fairness = saved == Verdict::Starvation;
  Budget budget(options.limits);
  const Exploration exploration(
      alone, {.threads = options.threads, .on_progress = options.on_progress, .starts = {state}}, budget);
  if (exploration.limit()) throw LimitReached(*exploration.limit());

  const Verdict verdict = exploration.verdict();
  if (verdict == Verdict::Invalid)
    return {false, "The system can now go on from there, into something invalid."};
  if (verdict == Verdict::Ok) return falls(fmt::format("from there, {} is now met", property.name));
  if (exploration.state_space()->seen[id].first_true == kNoState)
    return stands(property.name + " is out of reach from there");
  if (verdict == Verdict::Starvation) return stands(property.name + " takes luck from there");
  if (std::ranges::count(exploration.ends()->all(), Verdict::Ok, &End::verdict) == 0) {
    return stands(fmt::format("from there {} can be met, but never for good", property.name));
  }
  return {
      false,
      fmt::format(
          "The system is no longer stuck there, since {} is within reach, but it can still go on to a {}.",
          property.name, name_of(verdict))};
}

/// With no property, only whether time stands still is asked.
RecheckResult recheck_in_time(const System& system, const Property* property, const ReplayedPath& way,
                              const CheckOptions& options) {
  System alone = without_faults(system);
  alone.properties = {};
  if (property != nullptr) alone.properties.add(*property);
  Budget budget(options.limits);
  const timed::TimedExploration exploration(
      alone, {.on_progress = options.on_progress, .start = {{way.last, way.clocks}}}, budget);
  if (exploration.limit()) throw LimitReached(*exploration.limit());
  const Verdict verdict = exploration.verdict();
  if (verdict == Verdict::Ok) {
    return falls(property != nullptr ? fmt::format("from there, {} is now met in time", property->name)
                                     : "nothing invalid follows");
  }
  const timed::TimedFinding& found = exploration.findings().front();
  if (!found.terminal || (property != nullptr && verdict == Verdict::Invalid))
    return {false, "The system can now go on from there, into something invalid."};
  if (!found.is_certain && !found.run->transitions.empty())
    return {false, fmt::format("The system is no longer stuck there, but from there the verdict is still {}.",
                               name_of(verdict))};
  if (property == nullptr) return stands("time stands still there");
  return stands(fmt::format("from there, with the declared durations, {} is never met{}", property->name,
                            verdict == Verdict::Livelock ? " for good" : ""));
}

}  // namespace

RecheckResult recheck(const System& system, const SavedTrace& saved, const ReplayedPath& way,
                      const CheckOptions& options) {
  if (saved.failing_step) {
    const RecheckResult rechecked = recheck_step(system, saved.failing_step->name, way.last);
    return rechecked.stands || !saved.timed ? rechecked : recheck_in_time(system, nullptr, way, options);
  }
  const auto property = std::ranges::find(system.properties, *saved.property, &Property::name);
  if (property == system.properties.end()) return falls("the spec has no property named " + *saved.property);
  bool is_met = false;
  try {
    is_met = holds(system, property->condition, way.last);
  } catch (const EvaluationError& error) {
    const std::string reason = fmt::format("in {}, {}", property->name, error.what());
    return saved.verdict == Verdict::Invalid
               ? stands(reason)
               : RecheckResult{false, "The spec is now invalid there: " + reason + "."};
  }
  if (saved.verdict == Verdict::Invalid) return falls(property->name + " can be evaluated there");

  const bool is_about_ends =
      property->kind == Property::Kind::Goal || property->kind == Property::Kind::Recurring;
  if (saved.verdict == Verdict::Violation ? property->kind != Property::Kind::Invariant : !is_about_ends) {
    return falls(property->name + " is now another kind of property");
  }
  if (saved.verdict == Verdict::Violation) {
    return is_met ? falls("the invariant " + property->name + " is now true there")
                  : stands("the invariant " + property->name + " is false there");
  }
  if (saved.timed) return recheck_in_time(system, &*property, way, options);
  if (saved.loop_length > 0 && way.last != way.loop_start)
    return falls("the loop does not come back to where it began");
  return recheck_hang(system, *property, saved.verdict, way.last, options);
}

}  // namespace unwedge
