#pragma once

#include <span>
#include <vector>

#include "engines/simulate/circuit_evaluator.h"
#include "engines/simulate/plan.h"
#include "system/interpreter.h"

namespace unwedge::simulate {

/// A state that steps change in place. It does what the interpreter does, at the cost of what a step touches.
class IncrementalInterpreter {
 public:
  struct Write {
    VariableId variable;
    CellId cell;
    Value value = 0;
  };

  explicit IncrementalInterpreter(const CompiledSimulation& plan) : plan_(plan), network_(plan.circuit) {}

  /// `choices` has a value for each of the plan's open starts.
  void start(std::span<const Value> choices);
  void start(const State& state);
  /// False, with nothing changed, if the interpreter would throw.
  bool take(StepId step);

  /// The last step's writes in order, each with the value that it replaced.
  std::span<const Write> overwritten() const { return overwritten_; }
  Value value(VariableId variable) const { return network_.value(plan_.variables[variable]); }
  State state() const;
  CircuitEvaluator& network() { return network_; }
  const CircuitEvaluator& network() const { return network_; }

 private:
  bool run(const PlannedStep& step);
  void write(VariableId variable, CellId cell, Value value);
  void take_back(std::size_t kept);

  const CompiledSimulation& plan_;
  CircuitEvaluator network_;
  std::vector<Write> overwritten_;
  std::vector<Write> postponed_;
  std::vector<Value> remembered_;
};

}  // namespace unwedge::simulate
