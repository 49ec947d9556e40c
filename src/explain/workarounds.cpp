#include "explain/workarounds.h"

#include <algorithm>

#include "engines/explicit/engine.h"
#include "engines/follow_ups.h"
#include "explain/narrate.h"
#include "explain/tuning.h"
#include "system/phrasebook.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

using RemedyEffect = Workaround::Effect;
using States = std::vector<State>;

/// What becomes of the system after a remedy.
struct RemedyOutcome {
  std::optional<RemedyEffect> effect;  ///< Absent if the system does not get out.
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

Risk risk_of(const System& system, const std::vector<StepId>& remedies) {
  Risk whole{Risk::Level::Caveat};
  for (const StepId remedy : remedies) {
    const bool is_stated = system.phrasebook && system.phrasebook->risks.contains(remedy);
    const Risk risk = is_stated ? system.phrasebook->risks.at(remedy) : Risk();
    whole.level = std::max(whole.level, risk.level);
    whole.text += (whole.text.empty() || risk.text.empty() ? "" : " ") + risk.text;
  }
  return whole;
}

class RemedyTrials {
 public:
  RemedyTrials(Engine& engine, const Outcome& outcome, const Hang& hang, unsigned threads)
      : engine_(engine),
        exploration_(outcome.exploration.get()),
        system_(engine.system()),
        hang_(hang),
        threads_(threads),
        work_of_a_trial_(exploration_ != nullptr
                             ? exploration_->model()->work_for(explain_limits::kStatesPerRemedyTrial)
                             : system_.steps.size()),
        work_allowed_(explain_limits::kChecksPerPart * outcome.work +
                      (exploration_ != nullptr
                           ? exploration_->model()->work_for(explain_limits::kLeastStatesForRemedies)
                           : explain_limits::kLeastWorkForRemedies)),
        follow_ups_(work_allowed_) {
    for (const StepId step : system_.steps.ids()) {
      if (system_.steps[step].kind == Step::Kind::Remedy) remedies_.push_back(step);
    }
  }

  Workarounds run() {
    result_.has_remedies = !remedies_.empty();
    if (remedies_.empty()) return result_;
    hoping_engine_ = engine_.for_variant(hoping_.emplace(hoping_for(system_, hang_.property())));
    const States stuck = states_of(hang_);
    for (const StepId remedy : remedies_) record({remedy}, false, check_from(apply(remedy, stuck)));
    if (result_.found.empty()) {
      // Where the second remedy is to apply, states must be the real ones.
      const Reductions keeping_states{.partial_order = exploration_ == nullptr ||
                                                       exploration_->reductions().partial_order};
      ExplicitEngine concrete(system_, keeping_states, threads_, engine_.budget());
      for (const StepId first : remedies_) try_pairs(first, apply(first, stuck), concrete);
    }
    std::ranges::stable_sort(result_.found, {}, [](const Workaround& found) {
      return std::tuple(found.effect == RemedyEffect::Unsafe, found.risk.level == Risk::Level::LastResort,
                        found.effect, found.risk.level);
    });
    return result_;
  }

 private:
  States states_of(const Hang& hang) {
    std::optional<States> states =
        hang.states(explain_limits::kMostUnpackedValues / (system_.variables.size() + 1));
    if (!states) result_.all_tried = false;
    return std::move(states).value_or(States());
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

  void try_pairs(StepId first, const States& after_first, ExplicitEngine& concrete) {
    const std::optional<Outcome> first_alone = trial(concrete, after_first, Query::Aim::EveryFinding);
    if (!first_alone) return;
    Exploration* const between = first_alone->exploration.get();
    std::vector<States> bad_ends;
    for (const End& end : between->ends()->all()) {
      if (end.verdict != Verdict::Ok) bad_ends.push_back(states_of(Hang(*between, end)));
    }
    for (const StepId second : remedies_) {
      if (has_reverse_of(first, second)) continue;
      States starts;
      const bool fits_every_end = std::ranges::all_of(bad_ends, [&](const States& end) {
        const States after = apply(second, end);
        starts.insert(starts.end(), after.begin(), after.end());
        return !after.empty();
      });
      if (fits_every_end && record({first, second}, true, check_from(starts), broken_by(*first_alone)))
        continue;
      starts = apply(second, after_first);
      if (starts.size() == after_first.size())
        record({first, second}, false, check_from(starts), broken_in(after_first));
    }
  }

  bool has_reverse_of(StepId first, StepId second) const {
    return std::ranges::any_of(result_.found, [&](const Workaround& found) {
      return found.effect == RemedyEffect::Cures && found.remedies[0].name == system_.steps[second].name &&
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

  std::string broken_by(const Outcome& outcome) const {
    return outcome.verdict == Verdict::Violation ? system_.properties[*outcome.findings.front().property].name
                                                 : "";
  }

  bool record(const std::vector<StepId>& remedies, bool wait_between, const RemedyOutcome& aftermath,
              const std::string& broken_between = {}) {
    if (!aftermath.effect) return false;
    Workaround workaround{{},
                          wait_between,
                          *aftermath.effect,
                          aftermath.recurs_after_fault,
                          broken_between.empty() ? aftermath.breaks : broken_between};
    if (!workaround.breaks.empty()) workaround.effect = RemedyEffect::Unsafe;
    workaround.risk = risk_of(system_, remedies);
    for (const StepId remedy : remedies) workaround.remedies.push_back(refer_to(system_, remedy));
    result_.found.push_back(std::move(workaround));
    return true;
  }

  /// Nothing if there is nothing to try, if it is too large, or if it runs into something invalid.
  std::optional<Outcome> trial(Engine& engine, const States& starts, Query::Aim aim) {
    if (starts.empty()) return std::nullopt;
    // Without stored states the sizes are unknown, and one hard remedy should not use up the work of all.
    const std::uint64_t most_work = exploration_ != nullptr ? work_allowed_ : work_allowed_ / 4;
    Outcome outcome =
        follow_ups_.ask(engine, {.aim = aim, .starts = starts, .with_trace = false, .most_work = most_work});
    follow_ups_.spend(work_of_a_trial_);
    if (outcome.limit || outcome.may_hide_worse) result_.all_tried = false;
    if (outcome.limit || outcome.verdict == Verdict::Invalid) return std::nullopt;
    return outcome;
  }

  RemedyOutcome check_from(const States& starts) {
    std::optional<Outcome> by_itself = trial(*hoping_engine_, starts, Query::Aim::GoodEnd);
    if (!by_itself) return {};
    const Table<PropertyId, Coverage::Truths>& truths = by_itself->coverage.truths;
    const bool is_met = !truths.empty() && truths[PropertyId(system_.properties.size())].can_hold;
    if (by_itself->can_end_well != true && !(is_met && hang_.verdict() == Verdict::Deadlock)) return {};

    const std::optional<Outcome> with_faults = trial(engine_, starts, Query::Aim::EveryFinding);
    if (!with_faults) return {};
    const Verdict verdict = with_faults->verdict;
    const bool hangs = verdict < Verdict::Starvation;
    if (hangs && by_itself->verdict == Verdict::Incomplete)
      by_itself = trial(*hoping_engine_, starts, Query::Aim::EveryFinding);
    return {verdict >= Verdict::Unreachable ? RemedyEffect::Cures : RemedyEffect::Unsticks,
            broken_by(*with_faults), hangs && by_itself && by_itself->verdict >= Verdict::Unreachable};
  }

  Engine& engine_;
  const Exploration* exploration_;
  const System& system_;
  const Hang& hang_;
  unsigned threads_;
  std::uint64_t work_of_a_trial_;
  std::uint64_t work_allowed_;
  FollowUps follow_ups_;
  std::vector<StepId> remedies_;
  std::optional<System> hoping_;
  std::unique_ptr<Engine> hoping_engine_;
  Workarounds result_;
};

}  // namespace

Workarounds find_workarounds(Engine& engine, const Outcome& outcome, const Hang& hang, unsigned threads) {
  return RemedyTrials(engine, outcome, hang, threads).run();
}

}  // namespace unwedge
