#pragma once

#include <map>
#include <vector>

#include "system/system.h"

namespace unwedge {

/// One assignment of a step, in terms of the state before the step.
struct Write {
  StepId step;
  VariableId variable;
  ExprId value;
  std::vector<Conjunct> conditions;  ///< The `if`s around it.
  Span span;
};

/// Who can write what. It holds a copy of the system's expressions, with those that it had to build.
class Writes {
 public:
  explicit Writes(const System& system);

  Expressions& expressions() { return expressions_; }
  /// In declaration order, remedies and faults included.
  const std::vector<Write>& to(VariableId variable);

  using Values = std::map<VariableId, ExprId>;
  ExprId substitute(ExprId expr, const Values& values);

 private:
  const std::vector<Write>& of(StepId step);
  void collect(StepId step, const std::vector<Effect>& effects, const std::vector<Conjunct>& conditions,
               Values& values, std::vector<Write>& writes);
  ExprId substitute(ExprId id, const Values& values, std::map<ExprId, ExprId>& done);

  const System& system_;
  Expressions expressions_;
  Table<VariableId, std::vector<StepId>> writers_;
  std::map<StepId, std::vector<Write>> by_step_;
  std::map<VariableId, std::vector<Write>> by_variable_;
};

}  // namespace unwedge
