#pragma once

// Shows that something never happens by watching only a few variables, and letting all others be anything at
// any time. That allows every real behaviour and more, so what it cannot reach is unreachable. If the
// variables that the question reads are too few, those that their writers read are added, a few times over.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.h"
#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/relations.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "engines/symbolic/levels.h"
#include "engines/work.h"
#include "system/interpreter.h"
#include "system/possible_values.h"

namespace unwedge::symbolic {

/// Each answer takes a bounded amount of work, and is false where that does not suffice.
class Abstraction {
 public:
  /// The system must outlive this. Every explored step must have taken part in `possible`.
  Abstraction(const System& system, const PossibleValues& possible, Budget& budget);

  /// True only if no state breaks an invariant or is invalid. With no starts, those are the initial states.
  bool is_safe(std::span<const State> starts);
  /// True only if some goal or `recurring` condition can never hold.
  bool is_hopeless(std::span<const State> starts);

  std::uint64_t work_done() const { return work_.done(); }

 private:
  using Watched = std::vector<bool>;  ///< By level.

  /// False if it does not fit.
  bool encode();
  /// Steps never leave the domains, so it is enough that the starts are within them.
  bool covers(std::span<const State> starts) const;
  bool never_hold(const std::vector<Function>& conditions, const Set& starts);
  void watch(Function function, Watched& watched);
  std::vector<StepId> steps_writing(const Watched& watched) const;

  const System& system_;
  Domains domains_;
  Work work_;
  std::optional<Encoding> encoding_;
  Table<StepId, std::optional<Relation>> relations_;
};

}  // namespace unwedge::symbolic
