#pragma once

// The values that each variable might ever hold, found without a search. A step might be enabled if each part
// of its condition might be true, and then what it might assign is added, until nothing is new. How variables
// go together is forgotten, so the sets are too large, never too small: what is impossible here is
// impossible.

#include <functional>
#include <memory>
#include <queue>
#include <span>
#include <vector>

#include "system/interpreter.h"
#include "system/value_set.h"

namespace unwedge {

VariableValues initial_values_of(const System& system);
VariableValues values_in(std::span<const State> states);
/// Every value of each variable's type.
VariableValues all_values_of(const System& system);

class PossibleValues {
 public:
  enum class Detail {
    /// A sum gives any value of its range, and a step wakes all that it can. A counter takes one round.
    Coarse,
    /// Both are followed, which pays from a state in which little is left to happen.
    Fine,
  };

  PossibleValues(const System& system, VariableValues start,
                 const std::function<bool(const Step&)>& takes_part, Detail detail = Detail::Coarse);
  /// The same analysis from another start, which costs less than a new one.
  PossibleValues(const PossibleValues& other, VariableValues start);

  const ValueSet& operator[](ExprId expr) const { return nodes_[expr]; }
  const ValueSet& operator[](VariableId variable) const { return variables_[variable]; }
  bool might_be_enabled(const Step& step) const;
  /// Whether some step that takes part might be invalid.
  bool might_fail() const { return might_fail_; }

 private:
  /// What to look at again when a set grows.
  struct Dependents;

  void settle();
  void take(const Step& step);
  void run(const std::vector<Effect>& effects);
  const ValueSet& read(ExprId expr);
  void add(VariableId variable, ValueSet values);
  void refresh(ExprId id);
  ValueSet evaluate(const Expr& expr) const;

  const System& system_;
  Detail detail_;
  std::shared_ptr<const Dependents> dependents_;
  VariableValues variables_;
  Table<ExprId, ValueSet> nodes_;
  Table<VariableId, int> changes_;
  std::vector<StepId> stale_steps_;
  /// The lowest comes first, so operands are refreshed before their users.
  std::priority_queue<ExprId, std::vector<ExprId>, std::greater<>> stale_nodes_;
  std::size_t work_ = 0;
  bool might_fail_ = false;
};

}  // namespace unwedge
