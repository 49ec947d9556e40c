#include "explain/end_account.h"

#include "explain/narrate.h"

namespace unwedge {

void add_waits(Waits waits, Explanation& told) {
  told.unmet = std::move(waits.unmet);
  for (ClaimedWait& wait : waits.lead_in) told.lead_in.push_back(std::move(wait.told));
  for (ClaimedWait& wait : waits.cycle) told.cycle.push_back(std::move(wait.told));
  for (ClaimedWait& wait : waits.also_blocked) told.also_blocked.push_back(std::move(wait.told));
  told.dead_end = std::move(waits.dead_end);
}

void tell_end(const System& system, const Hang& hang, const Path& path, Writes& writes, Explanation& told) {
  for (const StepId step : hang.steps_within()) told.repeats.push_back(narrate(system, step));
  if (hang.verdict() == Verdict::Deadlock) {
    const History history(system, path);
    add_waits(hang.waits(writes, &history), told);
  } else {
    told.unmet = told.property->condition;
    told.undone_by = names_of(system, hang.steps_undoing_goal());
  }
}

Warning no_return_not_sought() {
  return {"no-return-not-sought", "There are too many states to find the point of no return."};
}

Warning explanation_cut_short() {
  return {"explanation-cut-short", "A limit cut the explanation short. The finding and its trace stand."};
}

}  // namespace unwedge
