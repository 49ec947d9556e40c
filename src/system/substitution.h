#pragma once

// Steps and conditions, worked out for all states at once.

#include <map>
#include <unordered_map>
#include <vector>

#include "system/system.h"

namespace unwedge {

/// An expression for each of some variables.
using SymbolicValues = std::map<VariableId, ExprId>;

/// Rewrites expressions with values in the place of variables.
class Substitution {
 public:
  /// Both must outlive this, and the values must not change.
  Substitution(Expressions& expressions, const SymbolicValues& values)
      : expressions_(expressions), values_(values) {}

  /// Leaves the expression as it is if the result's range would overflow. Only a value far outside its
  /// variable's range does that.
  ExprId operator()(ExprId expr);

 private:
  ExprId rewrite(ExprId id);

  Expressions& expressions_;
  const SymbolicValues& values_;
  std::unordered_map<ExprId, ExprId> done_;
};

/// Gives the value that effects leave in each variable that they may assign, in terms of the state before.
class SymbolicRun {
 public:
  SymbolicRun(Expressions& expressions, const Table<VariableId, Variable>& variables)
      : expressions_(expressions), variables_(variables) {}

  /// Goes on from `values`.
  void run(const Effect& effect, SymbolicValues& values) const;
  /// Of its effects and its `on` blocks. Wake-ups are left out.
  SymbolicValues outcome(const Step& step) const;

 private:
  Expressions& expressions_;
  const Table<VariableId, Variable>& variables_;
};

/// The conditions that must all hold for this one to, looking into `def`s.
std::vector<ExprId> conjuncts_of(Expressions& expressions, ExprId condition);

}  // namespace unwedge
