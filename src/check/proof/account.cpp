#include "check/proof/account.h"

#include <algorithm>

#include "explain/explainer.h"
#include "explain/narrate.h"
#include "explain/workarounds.h"
#include "explore/trim.h"
#include "solve/prover.h"
#include "system/replay.h"

namespace unwedge {
namespace {

void add_workarounds(const Exploration& exploration, const Finding& finding, report::Finding& told) {
  const System& system = exploration.system();
  if (std::ranges::count(system.steps, Step::Kind::Remedy, &Step::kind) == 0) return;
  const System own_steps = without_faults(system);
  const Hang hang(std::make_shared<const Model>(own_steps, Reductions(), exploration.budget()),
                  replay(system, *finding.path).back(), 1, exploration.budget());
  Workarounds workarounds = find_workarounds(exploration, hang, 1);
  told.workarounds = std::move(workarounds.found);
  told.remedies_tried = workarounds.all_tried;
}

}  // namespace

report::Finding account_of(const System& system, Finding finding, const Limits& limits,
                           std::vector<report::Warning>& warnings) {
  constexpr std::uint64_t kMostStates = 500'000;
  if (finding.verdict == Verdict::Invalid) return narrate(system, finding);
  Limits bounded = limits;
  bounded.max_states = kMostStates;
  Budget budget(bounded);

  // The explanation of a hang is about one property, and the finding's is the one to use.
  System focused = system;
  for (const PropertyId id : focused.properties.ids()) {
    Property& other = focused.properties[id];
    if (id == finding.property || (other.kind != Property::Kind::Goal && other.kind != Property::Kind::Recurring))
      continue;
    if (finding.verdict != Verdict::Deadlock || id < finding.property) other.condition = focused.expressions.constant(1);
  }
  const bool is_hang = finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock;
  const bool is_loop = finding.verdict == Verdict::Starvation;
  report::Finding told = narrate(system, finding);
  try {
    if (finding.end_size == solve::kUnknownEndSize) settle(focused, finding, budget);
    Exploration exploration(focused,
                            {.reductions = is_hang ? Reductions::all() : Reductions(),
                             .keep_going = true,
                             .most_states = is_hang || is_loop ? kMostStates : 1,
                             .with_trace = false},
                            budget);
    const bool is_whole = exploration.is_exhaustive() && exploration.ends() != nullptr;
    if (!exploration.model()) throw LimitReached(*exploration.limit());
    if (is_loop && !is_whole) return told;
    told = Explainer(exploration, 1, is_whole ? Explainer::Depth::Full : Explainer::Depth::Waits, warnings)
               .explain(finding);
    if (is_hang && !is_whole) {
      add_workarounds(exploration, finding, told);
      warnings.push_back({"no-return-not-sought", "There are too many states to find the point of no return."});
    }
  } catch (const LimitReached&) {
    warnings.push_back(
        {"explanation-cut-short", "A limit cut the explanation short. The finding and its trace stand."});
  }
  return told;
}

}  // namespace unwedge
