#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "commands/simulate/outlook.h"
#include "engines/explicit/exploration.h"

namespace unwedge::simulate {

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

  Outlook rough(const State& state);
  /// Exact. Absent unless fewer than `most_states` can be reached, none of them invalid. Throws LimitReached.
  std::optional<Outlook> searched(const State& state, std::uint64_t most_states);

 private:
  struct Known {
    std::optional<Outlook> rough;
    std::optional<Outlook> searched;
    std::uint64_t states = 0;  ///< How many can be reached; at least that many if the search gave up.
  };

  Known recall(const State& state);
  void remember(const State& state, const Known& known);
  std::shared_ptr<const Model> model();

  const System& system_;
  bool with_faults_;
  Limits limits_;
  std::mutex mutex_;
  std::map<State, Known> known_;
  Budget model_budget_;
  std::optional<System> searched_system_;
  std::shared_ptr<const Model> model_;
};

}  // namespace unwedge::simulate
