#include "engines/luck.h"

#include "base/diagnostic.h"
#include "engines/race.h"
#include "system/end_verdict.h"

namespace unwedge {

void complete_luck_check(const System& system, const Query& query, unsigned threads, Budget& budget,
                         Outcome& outcome) {
  LuckCheck& luck = outcome.luck;
  if (outcome.verdict != Verdict::Ok || !query.examines_pass || system.weak_fairness ||
      !has_end_property(system) || luck.is_checked || luck.limit)
    return;
  const Stopwatch stopwatch;
  System fair = system;
  fair.weak_fairness = true;
  const Query for_loop{.aim = Query::Aim::FairLoop, .starts = query.starts, .on_progress = query.on_progress};
  Outcome found;
  if (const auto limit = limit_met_by([&] { found = race(fair, for_loop, threads, nullptr, budget); }))
    found.limit = limit;
  luck.seconds += stopwatch.seconds();
  luck.limit = found.limit;
  luck.is_checked = !found.limit;
  if (found.limit || found.verdict == Verdict::Ok) return;
  if (found.verdict != Verdict::Starvation)
    throw InternalError("the engines disagree; --engine explicit --no-reduce gives the right verdict");
  luck.loop = std::move(found.findings.front());
}

}  // namespace unwedge
