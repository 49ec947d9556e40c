#include "explain/workarounds.h"

#include <algorithm>

#include "explain/narrate.h"
#include "explain/prospects.h"
#include "explain/region.h"

namespace unwedge {
namespace {

using Effect = report::Workaround::Effect;
using States = std::vector<State>;

/// What becomes of the system after a remedy.
struct Aftermath {
  std::optional<Effect> effect;  ///< Absent if the system does not get out.
  std::string breaks;
  bool recurs_after_fault = false;
  std::vector<States> bad_ends;  ///< Where it hangs next, if it does not get out.
};

class Trials {
 public:
  Trials(const Exploration& exploration, const End& end, unsigned threads)
      : system_(exploration.system()),
        space_(*exploration.space()),
        end_(end),
        members_(exploration.ends()->members(end)),
        threads_(threads),
        states_left_(kLeastAllowance + 3 * exploration.states()) {
    for (const StepId step : system_.steps.ids()) {
      if (system_.steps[step].kind == Step::Kind::Remedy) remedies_.push_back(step);
    }
  }

  Workarounds run() {
    result_.has_remedies = !remedies_.empty();
    if (remedies_.empty()) return result_;
    const States stuck = unpack(space_, members_);
    std::vector<std::pair<StepId, Aftermath>> failed;
    for (const StepId remedy : remedies_) {
      const States starts = apply(remedy, stuck);
      if (starts.empty()) continue;
      Aftermath aftermath = check_from(starts);
      if (!record({remedy}, false, aftermath)) failed.emplace_back(remedy, std::move(aftermath));
    }
    if (result_.found.empty()) {
      for (const auto& [first, aftermath] : failed) try_pairs(first, apply(first, stuck), aftermath);
    }
    std::ranges::stable_sort(result_.found, {}, &report::Workaround::effect);
    return result_;
  }

 private:
  static constexpr std::size_t kLeastAllowance = 2'000'000;
  static constexpr std::size_t kCostOfATrial = 2'000;
  static constexpr std::size_t kMostValues = 20'000'000;

  States unpack(const StateSpace& space, std::span<const StateId> ids) {
    States states;
    if (ids.size() * system_.variables.size() > kMostValues) {
      result_.all_tried = false;
      return states;
    }
    for (const StateId id : ids) states.push_back(space.state(id));
    return states;
  }

  /// The states that the remedy leads to. Where it cannot be evaluated, it is not a remedy.
  States apply(StepId remedy, const States& states) const {
    States after;
    bool changes_anything = false;
    try {
      for (const State& state : states) {
        if (!guard_holds(system_, system_.steps[remedy], state)) continue;
        after.push_back(successor(system_, system_.steps[remedy], state));
        changes_anything = changes_anything || after.back() != state;
      }
    } catch (const EvaluationError&) {
      return {};
    }
    return changes_anything ? after : States();
  }

  void try_pairs(StepId first, const States& after_first, const Aftermath& aftermath) {
    for (const StepId second : remedies_) {
      if (has_reverse_of(first, second)) continue;
      States starts;
      bool fits_every_end = !aftermath.bad_ends.empty();
      for (const States& end : aftermath.bad_ends) {
        const States after = apply(second, end);
        fits_every_end = fits_every_end && !after.empty();
        starts.insert(starts.end(), after.begin(), after.end());
      }
      if (fits_every_end) {
        Aftermath later = check_from(starts);
        if (later.effect && !aftermath.breaks.empty()) later = {Effect::Unsafe, aftermath.breaks};
        if (record({first, second}, true, later)) continue;
      }
      starts = apply(second, after_first);
      if (starts.size() == after_first.size()) {
        Aftermath at_once = check_from(starts);
        if (at_once.effect && at_once.breaks.empty()) at_once.breaks = broken_in(after_first);
        if (at_once.effect && !at_once.breaks.empty()) at_once.effect = Effect::Unsafe;
        record({first, second}, false, at_once);
      }
    }
  }

  bool has_reverse_of(StepId first, StepId second) const {
    return std::ranges::any_of(result_.found, [&](const report::Workaround& found) {
      return found.effect == Effect::Cures && found.remedies[0].name == system_.steps[second].name &&
             found.remedies[1].name == system_.steps[first].name;
    });
  }

  std::string broken_in(const States& states) const {
    for (const Property& property : system_.properties) {
      const auto breaks = [&](const State& state) {
        return try_evaluate(system_.expressions, property.condition, state) != 1;
      };
      if (property.kind == Property::Kind::Invariant && std::ranges::any_of(states, breaks))
        return property.name;
    }
    return "";
  }

  bool record(const std::vector<StepId>& remedies, bool wait_between, const Aftermath& aftermath) {
    if (!aftermath.effect) return false;
    report::Workaround workaround{
        {}, wait_between, *aftermath.effect, aftermath.recurs_after_fault, aftermath.breaks};
    for (const StepId remedy : remedies) workaround.remedies.push_back(refer_to(system_, remedy));
    result_.found.push_back(std::move(workaround));
    return true;
  }

  Aftermath check_from(const States& starts) {
    if (states_left_ < kCostOfATrial) {
      result_.all_tried = false;
      return {};
    }
    space_.budget.check_time();
    Limits limits = space_.budget.limits();
    limits.max_memory = space_.budget.memory_left();
    limits.max_states = std::min<std::uint64_t>(limits.max_states, states_left_);
    Budget budget(limits);
    Exploration trial(system_, {.threads = threads_, .keep_going = true, .starts = starts}, budget);
    states_left_ -= std::min(states_left_, trial.states() + kCostOfATrial);
    if (trial.limit()) result_.all_tried = false;
    if (trial.limit() || trial.ends() == nullptr) return {};

    Aftermath aftermath;
    if (trial.verdict() == Verdict::Violation)
      aftermath.breaks = system_.properties[*trial.finding()->property].name;
    const std::vector<bool> reached = reached_without_faults(trial.graph());
    if (!gets_out(trial, reached)) {
      for (const End& end : trial.ends()->all()) {
        if (end.verdict != Verdict::Ok)
          aftermath.bad_ends.push_back(unpack(*trial.space(), trial.ends()->members(end)));
      }
    } else if (!aftermath.breaks.empty()) {
      aftermath.effect = Effect::Unsafe;
    } else {
      aftermath.effect = trial.verdict() >= Verdict::Unreachable ? Effect::Cures : Effect::Unsticks;
      const auto is_bad_without_faults = [&](const End& end) {
        return end.verdict != Verdict::Ok && reached[trial.ends()->members(end).front().index];
      };
      aftermath.recurs_after_fault = trial.verdict() < Verdict::Starvation &&
                                     std::ranges::none_of(trial.ends()->all(), is_bad_without_faults);
    }
    return aftermath;
  }

  /// Whether the system's own steps can now reach a good end, or meet the property that was never met.
  bool gets_out(const Exploration& trial, const std::vector<bool>& reached) const {
    std::vector<StateId> states;
    for (std::size_t index = 0; index < reached.size(); ++index) {
      if (!reached[index]) continue;
      if (trial.ends()->is_good(StateId(index))) return true;
      states.emplace_back(index);
    }
    if (end_.verdict != Verdict::Deadlock) return false;
    return std::ranges::count(trial.space()->evaluate(states)[end_.property], true) > 0;
  }

  const System& system_;
  const StateSpace& space_;
  const End& end_;
  std::span<const StateId> members_;
  unsigned threads_;
  std::size_t states_left_;
  std::vector<StepId> remedies_;
  Workarounds result_;
};

}  // namespace

Workarounds find_workarounds(const Exploration& exploration, const End& end, unsigned threads) {
  return Trials(exploration, end, threads).run();
}

}  // namespace unwedge
