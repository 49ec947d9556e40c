#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/ends.h"
#include "engines/explicit/exploration.h"
#include "engines/explicit/state_space.h"
#include "engines/explicit/state_store.h"
#include "engines/symbolic/large_end.h"
#include "explain/trace_history.h"
#include "explain/waits.h"
#include "explain/write_index.h"
#include "system/finding.h"

namespace unwedge {

/// A bad end of the original system, whole and with every edge, whatever was reduced to find it.
class Hang {
 public:
  /// `plain` is an unreduced model of the system without faults, and `entry` a state of the end.
  Hang(std::shared_ptr<const CompiledSystem> plain, const State& entry, unsigned threads, Budget& budget);
  /// The same for a finding whose end is too large to list. The system must have no faults.
  Hang(const System& own_steps, const Finding& finding, const State& entry, Budget& budget,
       std::uint64_t most_work);
  /// An end of an unreduced exploration, which must outlive this.
  Hang(Exploration& exploration, const End& end);

  Verdict verdict() const { return end_.verdict; }
  PropertyId property() const { return end_.property; }
  /// Nothing if there are more than `most`.
  std::optional<std::vector<State>> states(std::size_t most) const;
  /// Of a deadlock.
  Waits waits(WriteIndex& writes, const TraceHistory* history = nullptr) const;

  /// The own steps that keep repeating, each once, in the order in which the end first offers them.
  std::vector<StepId> steps_within() const;
  /// The steps that make the property false again.
  std::vector<StepId> steps_undoing_goal() const;
  /// The same for hangs that have the same reason, whichever elements of an array are involved.
  std::string cause(WriteIndex& writes) const;

 private:
  const StateSpace& state_space() const { return *exploration_->state_space(); }
  std::span<const StateId> members() const { return exploration_->ends()->members(end_); }

  std::unique_ptr<Exploration> own_exploration_;
  /// One of these two has the states.
  Exploration* exploration_ = nullptr;
  std::unique_ptr<symbolic::LargeEnd> large_end_;
  const System& system_;
  const Budget& budget_;
  End end_;
};

}  // namespace unwedge
