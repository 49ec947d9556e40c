#pragma once

// Z3 picks the cheapest set of changes that no counterexample so far rules out: a weighted hitting set. The
// bound on the cost only rises, so each answer is minimal, and the solver keeps what it has learnt.

#include <memory>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "base/id.h"
#include "commands/fix/change.h"

namespace unwedge::fix {

/// Every set must lack one of `unless_without`, or have one of `unless_with`.
struct Clause {
  ChangeSet unless_without;
  ChangeSet unless_with;
};

class ChangeSetSolver {
 public:
  ChangeSetSolver(Budget& budget, const Table<ChangeId, int>& costs, unsigned most_changes);
  ~ChangeSetSolver();

  void require(const Clause& clause);
  /// Rules out the sets that take something from each group and nothing from outside them.
  void forbid_mix(const std::vector<ChangeSet>& groups);
  /// Absent if nothing is left that costs so little. Throws LimitReached.
  std::optional<ChangeSet> cheapest(int most_cost);

 private:
  struct Solver;

  std::unique_ptr<Solver> solver_;
};

}  // namespace unwedge::fix
