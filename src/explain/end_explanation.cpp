#include "explain/end_explanation.h"

#include "explain/narrate.h"
#include "explain/refusals.h"
#include "system/replay.h"

namespace unwedge {

void add_waits(Waits waits, Explanation& reported) {
  reported.unmet = std::move(waits.unmet);
  reported.wanted = std::move(waits.wanted);
  for (ClaimedWait& wait : waits.lead_in) reported.lead_in.push_back(std::move(wait.reported));
  for (ClaimedWait& wait : waits.cycle) reported.cycle.push_back(std::move(wait.reported));
  for (ClaimedWait& wait : waits.also_blocked) reported.also_blocked.push_back(std::move(wait.reported));
  reported.dead_end = std::move(waits.dead_end);
}

void explain_waits_and_repeats(const System& system, const Hang& hang, const Path& path, WriteIndex& writes,
                               Explanation& reported) {
  for (const StepId step : hang.steps_within()) {
    if (system.steps[step].role != StepRole::QueueWait) reported.repeats.push_back(narrate(system, step));
  }
  if (hang.verdict() == Verdict::Deadlock) {
    const TraceHistory history(system, path);
    Waits waits = hang.waits(writes, &history);
    // A timed trace would need a time for each further step.
    if (!system.timed) {
      for (TraceStep& step : way_to_refusal(system, replay(system, path).back(), waits))
        reported.trace.push_back(std::move(step));
    }
    add_waits(std::move(waits), reported);
  } else {
    reported.unmet = reported.property->condition;
    reported.undone_by = names_of(system, hang.steps_undoing_goal());
  }
}

Warning no_return_not_sought() {
  return {"no-return-not-sought", "There are too many states to find the point of no return."};
}

Warning explanation_cut_short() {
  return {"explanation-cut-short", "A limit cut the explanation short. The finding and its trace stand."};
}

}  // namespace unwedge
