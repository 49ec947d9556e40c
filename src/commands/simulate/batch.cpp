#include "commands/simulate/batch.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "commands/simulate/critical_path.h"
#include "engines/explicit/workers.h"

namespace unwedge::simulate {
namespace {

/// One thread's runs.
class Worker {
 public:
  explicit Worker(const CompiledSimulation& plan)
      : system_(plan.system),
        has_goal_(std::ranges::count(system_.properties, Property::Kind::Goal, &Property::kind) > 0),
        run_(plan, kMostTraced),
        waited_(system_.steps.size()),
        reached_(system_.properties.size()) {}

  void play(RunMonitor& monitor, std::uint64_t seed, std::uint64_t number) {
    run_.start(seed, number);
    const RunResult result = monitor.play(run_);
    RunTally::Runs& alike = tally_[result.ending];
    alike = {alike.count + 1, std::min(alike.first, number)};
    tally_.steps += run_.now().event.index;
    for (const PropertyId id : reached_.ids()) reached_[id] += run_.properties()[id].has_held() ? 1 : 0;
    if (result.ending != RunEnding::Ok) return;
    if (result.stop == RunResult::Stop::Horizon) ++tally_.ok_at_horizon;
    if (!has_goal_) return;
    const Instant met = *run_.goals_met();
    tally_.times_to_goal.push_back(met.time);
    if (met.event.index >= run_.log().size()) return;
    ++tally_.traced;
    add_waits(run_.log(), met.event, waited_);
  }

  RunTally finish() {
    std::ranges::sort(tally_.times_to_goal);
    for (const StepId id : waited_.ids()) {
      if (waited_[id] == 0) continue;
      std::uint64_t& total = tally_.waited[system_.steps[id].path.text(IndexStyle::Dropped)];
      total = capped_sum(total, waited_[id]);
    }
    for (const PropertyId id : reached_.ids()) {
      if (system_.properties[id].kind == Property::Kind::Reachable)
        tally_.reached[system_.properties[id].name] += reached_[id];
    }
    return std::move(tally_);
  }

 private:
  static constexpr std::size_t kMostTraced = (1 << 20) - 1;

  const System& system_;
  bool has_goal_;
  Run run_;
  RunTally tally_;
  Table<StepId, std::uint64_t> waited_;
  Table<PropertyId, std::uint64_t> reached_;
};

}  // namespace

RunTally play_runs(const CompiledSimulation& plan, RunMonitor& monitor, std::uint64_t seed,
                   RunNumbers numbers, unsigned threads, std::optional<Limit>& limit) {
  const std::uint64_t first = numbers.first + numbers.shard.number - 1;
  const std::uint64_t count = first > numbers.last ? 0 : (numbers.last - first) / numbers.shard.count + 1;
  std::atomic<std::uint64_t> taken = 0;
  std::mutex mutex;
  RunTally tally;
  run_workers(std::clamp<std::uint64_t>(count, 1, threads), [&](std::size_t /*worker*/) {
    Worker worker(plan);
    try {
      for (std::uint64_t at = taken++; at < count; at = taken++)
        worker.play(monitor, seed, first + at * numbers.shard.count);
    } catch (const LimitReached& reached) {
      taken = count;
      const std::scoped_lock lock(mutex);
      limit = reached.limit;
    }
    const RunTally part = worker.finish();
    const std::scoped_lock lock(mutex);
    tally.add(part);
  });
  tally[RunEnding::Incomplete].count += count - tally.runs();
  return tally;
}

}  // namespace unwedge::simulate
