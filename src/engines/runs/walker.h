#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engines/simulate/circuit_evaluator.h"
#include "engines/simulate/incremental_interpreter.h"
#include "engines/simulate/plan.h"
#include "engines/work.h"
#include "system/finding.h"

namespace unwedge::runs {

/// A hash of a state. It only steers a run: whatever a run finds is held against the interpreter.
using Fingerprint = std::uint64_t;

Fingerprint fingerprint_of(const State& state);

/// One run on the simulator's machine, with no clocks: any enabled step may go next.
class Walker {
 public:
  enum class Result {
    New,      ///< The run has not been in this state before.
    Revisit,  ///<
    Failed,   ///< The step cannot be evaluated, and nothing has changed.
  };

  explicit Walker(const System& system);

  void start(const State& state, Work& work);
  /// The step must be enabled.
  Result take(StepId step, Work& work);

  bool is_enabled(StepId step) const { return network().value(plan_.steps[step].guard) == 1; }
  /// The enabled own steps other than timeouts, less those that have been seen to change nothing here.
  std::span<const StepId> choices() const { return choices_; }
  bool holds(PropertyId property) const { return network().value(plan_.properties[property]) == 1; }
  /// An invariant is false, or a property or a guard other than a timeout's cannot be evaluated.
  bool has_alarm() const { return !alarms_.empty(); }

  State state() const { return machine_.state(); }
  Fingerprint fingerprint() const { return fingerprint_; }
  /// The run so far, without its loops.
  const Path& path() const { return path_; }
  /// With them.
  std::size_t steps_taken() const { return steps_taken_; }

 private:
  const simulate::CircuitEvaluator& network() const { return machine_.network(); }
  void review(simulate::WatchId watch);
  void offer(StepId step, bool is_offered);
  Result record(StepId step);

  const System& system_;
  simulate::CompiledSimulation plan_;
  simulate::IncrementalInterpreter machine_;
  Table<StepId, Step::Kind> kinds_;

  std::vector<StepId> choices_;
  Table<StepId, std::uint32_t> places_;  ///< In `choices_`, counted from 1, or 0.
  std::vector<StepId> idle_;
  std::unordered_set<simulate::WatchId> alarms_;

  Fingerprint fingerprint_ = 0;
  Path path_;
  std::vector<Fingerprint> along_;  ///< Of each state of the path.
  /// Every state of the run, with the place on the path that it last had.
  std::unordered_map<Fingerprint, std::size_t> visited_;
  std::size_t steps_taken_ = 0;
};

}  // namespace unwedge::runs
