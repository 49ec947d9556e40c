#pragma once

#include <unordered_map>
#include <vector>

#include "system/substitution.h"
#include "system/system.h"

namespace unwedge {

/// Who can write what. It holds a copy of the system's expressions, with those that explanations build.
class WriteIndex {
 public:
  explicit WriteIndex(const System& system);

  Expressions& expressions() { return expressions_; }
  ExprId read(VariableId variable) {
    return expressions_.variable(variable, system_.variables[variable].range);
  }
  /// The steps that assign it, in declaration order, remedies and faults included. A wake-up is no
  /// assignment.
  const std::vector<StepId>& writers(VariableId variable) const { return writers_[variable]; }
  /// The value that the step leaves in each variable that it may assign, in terms of the state before it.
  const SymbolicValues& outcome(StepId step);

 private:
  const System& system_;
  Expressions expressions_;
  Table<VariableId, std::vector<StepId>> writers_;
  std::unordered_map<StepId, SymbolicValues> outcomes_;
};

}  // namespace unwedge
