#pragma once

#include <span>
#include <vector>

#include "base/budget.h"
#include "engines/outcome.h"
#include "engines/work.h"
#include "system/finding.h"
#include "system/possible_values.h"

namespace unwedge {

/// A system with less to search, for any engine: see system/folding.h and symbolic/merging.h. It has the
/// original's ids, and holds only for the given starts.
class Simplified {
 public:
  enum class Extent {
    SameStates,     ///< Constants and dead steps go, which leaves the very same graph.
    SameFairLoops,  ///< Tests are merged too, where weak fairness cannot tell.
    SameEnds,       ///< And where only weak fairness could.
  };

  /// The original must outlive this. Throws LimitReached.
  Simplified(const System& original, std::span<const State> starts, Extent extent, Work& work);

  const System& system() const { return system_; }
  /// Of the original's variables and expressions.
  const PossibleValues& possible() const { return possible_; }

  /// Puts an outcome for the simplified system in the original's terms.
  void restore(Outcome& outcome, Budget& budget) const;

 private:
  void restore(std::vector<StepId>& steps) const;
  void restore(Finding& finding, Budget& budget) const;

  const System& original_;
  PossibleValues possible_;
  System system_;
  Simplification simplification_;
  /// For each step, the tests that were merged into it, in order.
  Table<StepId, std::vector<StepId>> preceding_;
};

/// What the explored steps might do from the starts, or from the initial states if there are none.
PossibleValues possibilities_from(const System& system, std::span<const State> starts);

}  // namespace unwedge
