#pragma once

// The values that each variable might ever hold, found without a search. A step might be enabled if each part
// of its condition might be true, and then what it might assign is added, until nothing is new. How variables
// go together is forgotten, so the sets are too large, never too small: what is impossible here is
// impossible.

#include <functional>
#include <queue>
#include <span>

#include "system/interpreter.h"
#include "system/value_set.h"

namespace unwedge {

Holdings initial_holdings(const System& system);
Holdings holdings_of(std::span<const State> states);
/// Every value of each variable's type.
Holdings full_holdings(const System& system);

class Possibilities {
 public:
  Possibilities(const System& system, Holdings start, const std::function<bool(const Step&)>& takes_part);

  const ValueSet& operator[](ExprId expr) const { return nodes_[expr]; }
  const ValueSet& operator[](VariableId variable) const { return holdings_[variable]; }
  bool might_be_enabled(const Step& step) const;

 private:
  void link(const std::function<bool(const Step&)>& takes_part);
  void settle();
  void take(const Step& step);
  void run(const std::vector<Effect>& effects);
  void add(VariableId variable, ValueSet values);
  void refresh(ExprId id);
  ValueSet evaluate(const Expr& expr) const;

  const System& system_;
  Holdings holdings_;
  Table<ExprId, ValueSet> nodes_;
  Table<VariableId, int> changes_;
  Table<VariableId, std::optional<ExprId>> reads_;
  Table<ExprId, std::vector<ExprId>> users_;
  Table<ExprId, std::vector<StepId>> steps_using_;
  std::vector<StepId> stale_steps_;
  /// The lowest comes first, so operands are refreshed before their users.
  std::priority_queue<ExprId, std::vector<ExprId>, std::greater<>> stale_nodes_;
  std::size_t size_ = 0;
  std::size_t work_ = 0;
};

}  // namespace unwedge
