#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/budget.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/exploration.h"
#include "system/interpreter.h"
#include "system/possible_values.h"

namespace unwedge::simulate {

/// What may yet happen from one state, whatever the durations. Where it errs, it says that too much may.
struct Forecast {
  struct Possible {
    bool may_hold = true;
    bool may_break = true;
  };

  Table<PropertyId, Possible> properties;
  bool may_be_invalid = true;
  /// A goal that comes and goes, if the state is in an end where one does.
  std::optional<PropertyId> flapping;
};

/// The system whose plain check takes every step that a simulation could: timeouts need not wait for quiet,
/// and faults that never fire are dormant.
System as_simulated(System system, bool with_faults);

/// Tells what may yet happen from a state. An answer depends only on the question, never on what was asked
/// before, so threads share the answers and still give the same runs.
class Forecaster {
 public:
  /// `limits` are for each search.
  Forecaster(const System& system, bool with_faults, const Limits& limits)
      : system_(system), with_faults_(with_faults), limits_(limits), model_budget_(limits) {}

  /// Found without a search, so for a fleet of any size.
  Forecast rough(const State& state);
  /// Exact. Absent unless fewer than `most_states` can be reached, none of them invalid. Throws LimitReached.
  std::optional<Forecast> searched(const State& state, std::uint64_t most_states);

 private:
  struct Known {
    std::optional<Forecast> rough;
    std::optional<Forecast> searched;
    std::uint64_t states = 0;  ///< How many can be reached; at least that many if the search gave up.
  };

  Known recall(const State& state);
  void remember(const State& state, const Known& known);
  /// To start others from.
  const PossibleValues& analysis();
  std::shared_ptr<const CompiledSystem> model();

  const System& system_;
  bool with_faults_;
  Limits limits_;
  std::mutex mutex_;
  std::map<State, Known> known_;
  std::optional<PossibleValues> analysis_;
  Budget model_budget_;
  std::optional<System> searched_system_;
  std::shared_ptr<const CompiledSystem> model_;
};

}  // namespace unwedge::simulate
