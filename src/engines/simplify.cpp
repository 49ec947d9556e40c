#include "engines/simplify.h"

#include "engines/engine.h"
#include "engines/explicit/exploration.h"
#include "engines/symbolic/merging.h"
#include "engines/tuning.h"
#include "system/folding.h"
#include "system/replay.h"

namespace unwedge {

PossibleValues possibilities_from(const System& system, std::span<const State> starts) {
  return {system, starts.empty() ? initial_values_of(system) : values_in(starts),
          [](const Step& step) { return step.is_explored(); }};
}

Simplified::Simplified(const System& original, std::span<const State> starts, Extent extent, Work& work)
    : original_(original),
      possible_(possibilities_from(original, starts)),
      system_(original),
      preceding_(original.steps.size()) {
  work.spend(20 * original.steps.size());
  const Folded folded = fold_constants(system_, possible_);
  simplification_ = {folded.constants, folded.dead_steps};
  if (extent == Extent::SameStates) return;
  const symbolic::Domains domains = symbolic::first_domains(system_, possible_, starts);
  for (const symbolic::Merge& merge :
       symbolic::merge_tests(system_, domains, starts, extent == Extent::SameFairLoops, work)) {
    ++simplification_.merged_tests;
    for (const StepId next : merge.into) {
      preceding_[next].insert(preceding_[next].begin(), merge.test);
      preceding_[next].insert(preceding_[next].begin(), preceding_[merge.test].begin(),
                              preceding_[merge.test].end());
    }
  }
}

void Simplified::restore(std::vector<StepId>& steps) const {
  for (const StepId step : std::exchange(steps, {})) {
    steps.insert(steps.end(), preceding_[step].begin(), preceding_[step].end());
    steps.push_back(step);
  }
}

void Simplified::restore(Finding& finding, Budget& budget) const {
  if (!finding.path || simplification_.merged_tests == 0) return;
  restore(finding.path->steps);
  restore(finding.loop);
  if (finding.verdict != Verdict::Deadlock && finding.verdict != Verdict::Livelock) return;
  // The end has the states between the tests too.
  const System own_steps = without_faults(original_);
  const Exploration end(own_steps,
                        {.keep_going = true,
                         .starts = {replay(original_, *finding.path).back()},
                         .most_states = tuning::kLargestEndCounted,
                         .with_trace = false},
                        budget);
  finding.end_size = std::max(finding.end_size, end.states());
}

void Simplified::restore(Outcome& outcome, Budget& budget) const {
  outcome.simplification = simplification_;
  Budget unhurried({.max_memory = budget.limits().max_memory});
  for (Finding& finding : outcome.findings) restore(finding, unhurried);
  if (outcome.luck.loop) restore(*outcome.luck.loop, unhurried);
  for (Witness& witness : outcome.witnesses) restore(witness.path.steps);
  if (outcome.to_good_end) restore(outcome.to_good_end->steps);
  Table<StepId, bool>& fired = outcome.coverage.fired;
  for (const StepId step : fired.ids()) {
    for (const StepId test : preceding_[step]) fired[test] = fired[test] || fired[step];
  }
}

}  // namespace unwedge
