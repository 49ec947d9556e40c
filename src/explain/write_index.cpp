#include "explain/write_index.h"

namespace unwedge {

WriteIndex::WriteIndex(const System& system)
    : system_(system), expressions_(system.expressions), writers_(system.variables.size()) {
  for (const StepId step : system.steps.ids()) {
    for_each_effect(system.steps[step], [&](const Effect& effect) {
      if (!effect.target) return;
      std::vector<StepId>& writers = writers_[*effect.target];
      if (writers.empty() || writers.back() != step) writers.push_back(step);
    });
  }
}

const SymbolicValues& WriteIndex::outcome(StepId step) {
  const auto [entry, is_new] = outcomes_.try_emplace(step);
  if (is_new) entry->second = SymbolicRun(expressions_, system_.variables).outcome(system_.steps[step]);
  return entry->second;
}

}  // namespace unwedge
