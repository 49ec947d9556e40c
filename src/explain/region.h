#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "explore/state_space.h"

namespace unwedge {

/// A set of stored states, such as an end, and what is true throughout it.
class Region {
 public:
  /// The states must outlive this. `expressions` is the system's or a copy with more in it, and may grow.
  Region(const StateSpace& space, std::span<const StateId> states, const Expressions& expressions);

  /// The distinct values that the expression has. A state in which it fails to evaluate adds none.
  const std::set<Value>& values(ExprId expr);
  bool ever(ExprId condition, bool wanted = true) { return values(condition).contains(wanted ? 1 : 0); }
  /// The states in which the condition holds.
  std::vector<StateId> where(ExprId condition);

  const State& sample() const { return sample_; }

 private:
  /// Calls visit(state, value) for each state, or once with kNoState if all agree.
  template <class Visit>
  void scan(ExprId expr, Visit visit);

  const StateSpace& space_;
  std::span<const StateId> states_;
  const Expressions& expressions_;
  State sample_;
  Table<VariableId, bool> varies_;
  std::map<ExprId, std::set<Value>> values_;
};

/// Nothing if the expression fails to evaluate there.
std::optional<Value> try_evaluate(const Expressions& expressions, ExprId expr, const State& state);

}  // namespace unwedge
