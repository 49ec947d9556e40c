#pragma once

// What the search must explain, and in which orders it may. A request takes effect at some moment between its
// arrival and its response, so of two that overlap either may be first, unless they write one object. What an
// answer says may be older, by its lag.

#include <cstdint>
#include <span>
#include <vector>

#include "commands/conform/observed_graph.h"
#include "kubernetes/audit/history.h"
#include "kubernetes/audit/timestamp.h"
#include "system/audit.h"

namespace unwedge::conform {

using kubernetes::audit::Observation;
using kubernetes::audit::Time;

struct Event {
  /// Null for a silence: a long time in which no bound object changes.
  const Observation* seen = nullptr;
  Time earliest{};
  Time latest{};
  Time silence{};
  const Observation* follows = nullptr;  ///< The last write before a silence.

  bool lags() const { return seen != nullptr && seen->lag > Time(); }
};

/// How many events of each lane have happened.
using LaneCounts = std::vector<std::uint32_t>;

class Timeline {
 public:
  /// Times that differ by `skew` or less say nothing about order. Shorter silences than `patience` are no
  /// events.
  Timeline(std::span<const Observation> observations, Time end, Time skew, Time patience);

  std::size_t size() const { return size_; }
  LaneCounts start() const { return LaneCounts(lanes_.size()); }
  /// The lanes whose next event may happen now. The first is the one that cannot wait any longer.
  std::vector<std::size_t> ready(const LaneCounts& progress) const;
  const Event& next(const LaneCounts& progress, std::size_t lane) const {
    return lanes_[lane][progress[lane]];
  }

 private:
  std::vector<std::vector<Event>> lanes_;
  std::size_t size_ = 0;
  Time skew_;
};

/// The snapshot once the write has happened. What it does not show stays as it was.
Snapshot snapshot_after(const AuditView& view, Snapshot snapshot, const Observation& seen);

}  // namespace unwedge::conform
