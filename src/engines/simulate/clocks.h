#pragma once

// Every enabled step has a clock, but not every clock has to be drawn.
//
// When a gate opens, the n steps that waited only for it start n independent clocks with one distribution.
// Only the earliest can matter yet. So one member is picked at random as the leader, and is given the least
// of n uniform draws; given that, the others are independent and uniform above it. Nothing depends on them
// until the leader fires or is disabled, and then the next is drawn in the same way, still counted from the
// opening. A step that joins an open group starts later, and gets a clock of its own. Closing the gate drops
// only the clocks that were drawn. So runs have the distribution that one clock for each step would give
// them.
//
// Steps that are due at the same instant go in the order of their draws, which for fixed delays is at random.

#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "engines/simulate/distribution.h"
#include "engines/simulate/instance_data.h"
#include "engines/simulate/plan.h"
#include "engines/simulate/random.h"
#include "system/system.h"

namespace unwedge::simulate {

/// Counts a run's events from 1. 0 is its start.
using EventId = Id<struct EventTag>;

struct Instant {
  Time time = 0;
  EventId event;
};

class Clocks {
 public:
  struct Timer {
    Time due = 0;
    double rank = 0;
    StepId step;
    EventId cause;  ///< What started the clock.
  };

  explicit Clocks(const CompiledSimulation& plan) : plan_(plan), groups_(plan.group_distributions.size()) {}

  /// Every step is then disabled, and every gate closed.
  void reset(const Random& random);

  // These do nothing if nothing has changed.
  /// Says whether the step's guard holds, its gate aside.
  void set_ready(StepId step, bool is_ready, Instant now);
  void set_gate(GateId gate, bool is_open, Instant now);

  /// Null if no step is enabled.
  const Timer* next() const { return timers_.empty() ? nullptr : timers_.data(); }
  /// Removes the step's clock, and leaves it not ready.
  void fire(StepId step);
  /// The member of a large group that is likely to be its next leader, once after each draw.
  std::optional<StepId> take_hint() { return std::exchange(hint_, std::nullopt); }
  [[gnu::always_inline]] void prefetch(const InstanceData& instance) const {
    instance.steps.prefetch(steps_);
  }
  /// Whether anything but a fault is enabled.
  bool has_own_step() const;

 private:
  static constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

  struct StepClock {
    std::uint32_t timer = kNowhere;  ///< Its place among the timers.
    std::uint32_t seat = 0;          ///< Its place among its group's members.
    std::uint8_t attempt = 0;
    bool is_ready = false;
  };

  struct Group {
    /// The ready steps. While the gate is open, the first `undrawn` have no timer.
    std::vector<StepId> members;
    std::uint32_t undrawn = 0;
    bool is_open = false;
    Instant opened;
    StepId leader;
    double above_leader = 1;  ///< One minus the leader's draw.
    double pick = 0;          ///< Chooses the next leader. It is drawn early, for the hint, and used once.
  };

  void join(StepId step, Instant now);
  void leave(StepId step);
  void draw_leader(GroupId id);
  void swap_seats(Group& group, std::uint32_t first, std::uint32_t second);

  void add_alarm(const Timer& timer);
  void remove_alarm(StepId step);
  void place(std::uint32_t hole, const Timer& timer);

  const CompiledSimulation& plan_;
  Random random_{0, 0};
  Table<StepId, StepClock> steps_;
  Table<GroupId, Group> groups_;
  std::vector<Timer> timers_;  ///< A binary heap.
  std::optional<StepId> hint_;
};

}  // namespace unwedge::simulate
