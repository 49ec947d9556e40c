#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engines/explicit/batch.h"
#include "engines/explicit/kernel.h"
#include "engines/explicit/lanes.h"
#include "engines/explicit/search.h"
#include "engines/explicit/state_space.h"
#include "engines/explicit/state_store.h"
#include "system/system.h"

namespace unwedge {

/// A stretch of the queue, and what expanding it found.
struct Expansion {
  StateId first;
  std::size_t size = 0;
  std::span<const std::uint16_t> arrivals;  ///< See Batch::evaluate.

  std::optional<std::size_t> alarm_lane;
  Successors successors;
  /// The successors that were not stored, by parent and then by step. The label is the move's index.
  std::vector<StateStore::Candidate> absent;
  LaneMask can_move{};
  LaneMask can_rise{};
};

/// The part of a search that only reads the space, and that threads therefore do side by side.
class Expander {
 public:
  Expander(const StateSpace& state_space, const SearchOptions& options);

  void expand(Expansion& expansion);
  /// Once the search has stopped, adds the steps and property values that this thread saw.
  void report_coverage(StateSpace& state_space) const;

 private:
  void note_coverage(StateId first);
  void list_absent(Expansion& expansion);
  void find_rises(Expansion& expansion);

  const StateSpace& state_space_;
  const SearchOptions& options_;
  Batch batch_;
  Successors known_;
  std::vector<StateStore::Candidate> by_step_;
  std::vector<const Kernel::Move*> unfired_;
  std::vector<StepId> fired_;
  Table<PropertyId, StateSpace::Seen> seen_;
};

}  // namespace unwedge
