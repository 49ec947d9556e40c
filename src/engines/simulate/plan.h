#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "engines/simulate/circuit_evaluator.h"
#include "engines/simulate/distribution.h"
#include "engines/simulate/instance_data.h"
#include "engines/tuning.h"
#include "system/system.h"

namespace unwedge::simulate {

using GateId = Id<struct GateTag>;
using GroupId = Id<struct GroupTag>;

constexpr GroupId kNoGroup{std::numeric_limits<std::uint32_t>::max()};

/// Whether a simulation takes the step. A timeout is a step like any other. A fault needs a rate or a delay.
bool is_simulated(const Step& step);

/// One instruction of a step's effects.
struct Action {
  enum class Kind : std::uint8_t {
    Assign,
    AssignIfInRange,
    SkipUnless,     ///< Skips `skipped` actions if `source` is false.
    Skip,           ///<
    BeginReaction,  ///<
    EndReaction,    ///< Takes the block's writes back, and keeps them for later.
    Commit,         ///< Makes the writes that were kept.
    Remember,       ///< Notes a watched value before the step.
    WakeIfChanged,  ///< Sets the target if `source` differs from the next value noted.
  };

  Kind kind = Kind::Assign;
  CellId source;
  CellId target;
  VariableId variable;
  std::uint32_t skipped = 0;
};

struct PlannedStep {
  CellId guard = kNoCell;  ///< Without the gate's part. kNoCell if the step is not simulated.
  std::uint32_t first_action = 0;
  std::uint32_t last_action = 0;
  /// Those of the first attempt. Each later attempt has the next.
  GroupId group = kNoGroup;
  std::uint32_t distribution = 0;
  std::uint32_t instance = 0;  ///< Of the fleet's member that has the step.
  std::uint8_t last_attempt = 0;
  bool is_own = false;
  bool in_process = false;
};

/// A condition that many steps share, such as a budget over a fleet. It has a group for each of their delays.
struct Gate {
  CellId condition;
  std::vector<GroupId> groups;
};

/// A system compiled for simulation. Any number of runs may share one.
/// Watches are numbered with the steps first, then the properties, then the gates.
struct CompiledSimulation {
  /// A condition becomes a gate if at least `least_group` steps share it.
  explicit CompiledSimulation(const System& planned, std::size_t least_group = tuning::kLeastStepsPerGate,
                              bool (*takes_part)(const Step&) = is_simulated);

  const System& system;
  Circuit circuit;
  Table<VariableId, CellId> variables;
  std::vector<VariableId> open_starts;  ///< Those with several initial values.
  Table<PropertyId, CellId> properties;
  Table<StepId, PlannedStep> steps;
  std::vector<Action> actions;
  std::vector<Distribution> distributions;
  Table<GateId, Gate> gates;
  Table<GroupId, std::uint32_t> group_distributions;
  std::vector<InstanceData> instances;
  /// For a process's step, the variables that it looks at, unless they are many. Empty for other steps.
  Table<StepId, std::vector<VariableId>> polled;
};

}  // namespace unwedge::simulate
