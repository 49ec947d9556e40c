#include "explain/workarounds.h"

#include <algorithm>

#include "explain/narrate.h"
#include "explain/prospects.h"
#include "explain/region.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

using Relief = report::Workaround::Effect;
using States = std::vector<State>;

/// What becomes of the system after a remedy.
struct Aftermath {
  std::optional<Relief> effect;  ///< Absent if the system does not get out.
  std::string breaks;
  bool recurs_after_fault = false;
};

/// The system's own steps, with one more property, last: that what was never met is met.
System hoping_for(const System& system, PropertyId stuck) {
  System hoping = without_faults(system);
  Property met = system.properties[stuck];
  met.kind = Property::Kind::Reachable;
  hoping.properties.add(met);
  return hoping;
}

class Trials {
 public:
  Trials(const Exploration& exploration, const Hang& hang, unsigned threads)
      : exploration_(exploration),
        system_(exploration.system()),
        budget_(exploration.budget()),
        hang_(hang),
        threads_(threads),
        states_left_(kLeastAllowance + 3 * exploration.states()) {
    for (const StepId step : system_.steps.ids()) {
      if (system_.steps[step].kind == Step::Kind::Remedy) remedies_.push_back(step);
    }
  }

  Workarounds run() {
    result_.has_remedies = !remedies_.empty();
    if (remedies_.empty()) return result_;
    hoping_model_ = std::make_shared<const Model>(hoping_.emplace(hoping_for(system_, hang_.property())),
                                                  exploration_.reductions(), budget_);
    const States stuck = unpack(hang_.space(), hang_.members());
    for (const StepId remedy : remedies_) record({remedy}, false, check_from(apply(remedy, stuck)));
    if (result_.found.empty()) {
      // Where the second remedy is to apply, states must be the real ones.
      const Reductions keeping_states{.partial_order = exploration_.reductions().partial_order};
      const auto concrete = std::make_shared<const Model>(system_, keeping_states, budget_);
      for (const StepId first : remedies_) try_pairs(first, apply(first, stuck), concrete);
    }
    std::ranges::stable_sort(result_.found, {}, &report::Workaround::effect);
    return result_;
  }

 private:
  static constexpr std::size_t kLeastAllowance = 2'000'000;
  static constexpr std::size_t kCostOfATrial = 1'000;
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

  void try_pairs(StepId first, const States& after_first, const std::shared_ptr<const Model>& concrete) {
    const std::unique_ptr<Exploration> between = trial(concrete, after_first);
    if (!between) return;
    std::vector<States> bad_ends;
    for (const End& end : between->ends()->all()) {
      if (end.verdict != Verdict::Ok)
        bad_ends.push_back(unpack(*between->space(), between->ends()->members(end)));
    }
    for (const StepId second : remedies_) {
      if (has_reverse_of(first, second)) continue;
      States starts;
      const bool fits_every_end = std::ranges::all_of(bad_ends, [&](const States& end) {
        const States after = apply(second, end);
        starts.insert(starts.end(), after.begin(), after.end());
        return !after.empty();
      });
      if (fits_every_end && record({first, second}, true, check_from(starts), broken_by(*between))) continue;
      starts = apply(second, after_first);
      if (starts.size() == after_first.size())
        record({first, second}, false, check_from(starts), broken_in(after_first));
    }
  }

  bool has_reverse_of(StepId first, StepId second) const {
    return std::ranges::any_of(result_.found, [&](const report::Workaround& found) {
      return found.effect == Relief::Cures && found.remedies[0].name == system_.steps[second].name &&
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

  std::string broken_by(const Exploration& exploration) const {
    return exploration.verdict() == Verdict::Violation
               ? system_.properties[*exploration.finding()->property].name
               : "";
  }

  bool record(const std::vector<StepId>& remedies, bool wait_between, const Aftermath& aftermath,
              const std::string& broken_between = {}) {
    if (!aftermath.effect) return false;
    report::Workaround workaround{{},
                                  wait_between,
                                  *aftermath.effect,
                                  aftermath.recurs_after_fault,
                                  broken_between.empty() ? aftermath.breaks : broken_between};
    if (!workaround.breaks.empty()) workaround.effect = Relief::Unsafe;
    for (const StepId remedy : remedies) workaround.remedies.push_back(refer_to(system_, remedy));
    result_.found.push_back(std::move(workaround));
    return true;
  }

  /// Null if there is nothing to try, if it is too large, or if it runs into something invalid.
  std::unique_ptr<Exploration> trial(const std::shared_ptr<const Model>& model, const States& starts) {
    if (starts.empty()) return nullptr;
    if (states_left_ < kCostOfATrial) {
      result_.all_tried = false;
      return nullptr;
    }
    budget_.check_time();
    auto exploration = std::make_unique<Exploration>(model,
                                                     ExploreOptions{.threads = threads_,
                                                                    .keep_going = true,
                                                                    .starts = starts,
                                                                    .most_states = states_left_,
                                                                    .with_trace = false},
                                                     budget_);
    states_left_ -= std::min(states_left_, exploration->states() + kCostOfATrial);
    if (exploration->limit()) result_.all_tried = false;
    return exploration->limit() || exploration->ends() == nullptr ? nullptr : std::move(exploration);
  }

  Aftermath check_from(const States& starts) {
    const std::unique_ptr<Exploration> by_itself = trial(hoping_model_, starts);
    if (!by_itself) return {};
    const bool is_met =
        by_itself->space()->seen[PropertyId(system_.properties.size())].first_true != kNoState;
    if (!has_good_end(*by_itself->ends()) && !(is_met && hang_.verdict() == Verdict::Deadlock)) return {};

    const std::unique_ptr<Exploration> with_faults = trial(exploration_.model(), starts);
    if (!with_faults) return {};
    const Verdict verdict = with_faults->verdict();
    return {verdict >= Verdict::Unreachable ? Relief::Cures : Relief::Unsticks, broken_by(*with_faults),
            verdict < Verdict::Starvation && by_itself->verdict() >= Verdict::Unreachable};
  }

  const Exploration& exploration_;
  const System& system_;
  Budget& budget_;
  const Hang& hang_;
  unsigned threads_;
  std::size_t states_left_;
  std::vector<StepId> remedies_;
  std::optional<System> hoping_;
  std::shared_ptr<const Model> hoping_model_;
  Workarounds result_;
};

}  // namespace

Workarounds find_workarounds(const Exploration& exploration, const Hang& hang, unsigned threads) {
  return Trials(exploration, hang, threads).run();
}

}  // namespace unwedge
