#pragma once

// Breadth-first search on every core, with the result of a search on one. Threads take batches of states
// from the queue, run the kernel on them, and look their successors up. That only reads the store, and is
// most of the work. The few successors that were absent are then added by one thread at a time, batch after
// batch in the queue's order, and by parent and step within a batch. A successor that was absent at its
// lookup is looked up again as it is added, so ids never depend on timing.

#include <cstddef>
#include <optional>

#include "base/progress.h"
#include "engines/explicit/batch.h"
#include "engines/explicit/kernel.h"
#include "engines/explicit/state_space.h"

namespace unwedge {

struct SearchOptions {
  unsigned threads = 1;
  /// The search stops at the first state in which this is true, and calls it the alarm.
  std::optional<Kernel::Output> stop_at;
  bool prepare_for_ends = true;
  std::size_t most_lanes = Batch::kMostLanes;
  ProgressListener on_progress;
};

/// Expands the stored states that are not yet expanded, until there is none left or one raises the alarm.
/// Throws LimitReached, after which the space still describes all that was covered.
void search(StateSpace& state_space, const SearchOptions& options);

}  // namespace unwedge
