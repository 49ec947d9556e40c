#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engines/simulate/clocks.h"
#include "engines/simulate/distribution.h"
#include "engines/simulate/incremental_interpreter.h"
#include "engines/simulate/plan.h"
#include "system/finding.h"

namespace unwedge::simulate {

struct Event {
  Time time = 0;
  StepId step;
  EventId cause;            ///< What started the step's clock.
  EventId news;             ///< For a process's step, the last change to what it looked at.
  bool is_polling = false;  ///< A process took the step again, and changed nothing but its position.
};

/// One simulated history at a time. It takes steps and follows the properties; monitor.h says when to stop.
class Run {
 public:
  struct PropertyHistory {
    bool holds = false;
    std::optional<Time> last_held;  ///< When it last became false.
    std::uint32_t losses = 0;

    bool has_held() const { return holds || last_held; }
  };

  /// Only the first `most_logged` events are kept.
  Run(const CompiledSimulation& plan, std::size_t most_logged);

  void start(std::uint64_t seed, std::uint64_t index);
  /// Takes up to `count` steps, each no later than the horizon. False if it had to stop before that many.
  bool advance(std::uint64_t count, Time horizon);

  const CompiledSimulation& plan() const { return plan_; }
  const IncrementalInterpreter& machine() const { return machine_; }
  const Clocks& clocks() const { return clocks_; }
  /// Of the last event.
  Instant now() const { return now_; }
  /// A violation or something invalid, without a path. It ends the run.
  const std::optional<Finding>& failure() const { return failure_; }

  const Table<PropertyId, PropertyHistory>& properties() const { return properties_; }
  /// Since when every goal has held. Absent if one does not.
  std::optional<Instant> goals_met() const {
    return unmet_goals_ == 0 ? std::optional(goals_met_) : std::nullopt;
  }

  /// A value for each of the plan's open starts.
  const std::vector<Value>& choices() const { return choices_; }
  /// The first entry stands for the start.
  const std::vector<Event>& log() const { return log_; }

 private:
  void take(Clocks::Timer timer);
  void note_polling(Event& event);
  void look_at_step(StepId step);
  void look_at_property(PropertyId property);
  void fail(Finding finding);

  const CompiledSimulation& plan_;
  std::size_t most_logged_;
  IncrementalInterpreter machine_;
  Clocks clocks_;
  Instant now_;
  std::optional<Finding> failure_;
  Table<PropertyId, PropertyHistory> properties_;
  std::size_t unmet_goals_ = 0;
  Instant goals_met_;
  std::vector<Value> choices_;
  std::vector<Event> log_;
  Table<VariableId, EventId> last_changed_;  ///< Empty if the system has no process.
  Table<StepId, bool> has_fired_;            ///< The same.
};

}  // namespace unwedge::simulate
