#pragma once

#include <cstdint>
#include <optional>

#include "base/limit.h"
#include "commands/shard.h"
#include "commands/simulate/monitor.h"
#include "commands/simulate/result.h"
#include "engines/simulate/plan.h"

namespace unwedge::simulate {

/// The runs of a shard, among those numbered from `first` to `last`.
struct RunNumbers {
  std::uint64_t first = 1;
  std::uint64_t last = 1;
  Shard shard;
};

/// Plays the runs side by side. If a limit is reached it sets `limit`, and the runs left are incomplete.
RunTally play_runs(const CompiledSimulation& plan, RunMonitor& monitor, std::uint64_t seed,
                   RunNumbers numbers, unsigned threads, std::optional<Limit>& limit);

}  // namespace unwedge::simulate
