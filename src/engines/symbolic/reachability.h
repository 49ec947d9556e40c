#pragma once

// The reachable states, in stages: those with no fault, those with one, and so on. Faults are rare and touch
// much, so leaving them out of saturation is quicker. And the system's own steps never leave a stage, so each
// can be judged as soon as it is known.

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engines/symbolic/cycles.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "engines/symbolic/levels.h"
#include "engines/symbolic/transitions.h"
#include "system/finding.h"

namespace unwedge::symbolic {

/// Thrown where a step leaves an open domain. The search must start again with these.
struct WiderDomains {
  Domains domains;
};

/// Calls `search` with the domains, and again with wider ones for as long as it throws them.
template <class Search>
void widen_until_done(Domains domains, Search search) {
  while (true) {
    try {
      return search(domains);
    } catch (WiderDomains& wider) {
      domains = std::move(wider.domains);
    }
  }
}

class Reachability {
 public:
  struct Stage {
    Set seed;
    Set states;
    /// The part of those, without fault counts, that own steps cannot leave and that holds all their ends.
    std::optional<Set> settling;
  };

  Reachability(Encoding& encoding, const Set& starts);

  /// False if no state is left to add.
  bool add_stage();

  std::span<const Stage> stages() const { return stages_; }
  const Set& states() const { return states_; }
  /// Where timeouts may fire. It is exact within the reachable states in which one is enabled.
  const Set& quiet() const { return quiet_; }
  const Set& settling(std::size_t stage);
  /// What is known of the cycles within a stage. It holds until the next call of any function here.
  Cycles& cycles_in(std::size_t stage);
  Transitions& own_steps() { return own_steps_; }

  /// A path from a start to the target, which must have a reachable state.
  Path path_to(const Set& target);
  /// The same with no try at a shortest one.
  Path any_path_to(const State& target);

 private:
  /// Of a set that the prompt steps cannot leave.
  struct Analysis {
    Set states;
    Cycles::Facts cycles;
    Set calm;  ///< As calm_states gives it, and without fault counts.
  };

  Set close(const Set& seed);
  void widen_domains_if_left(const Set& states, std::span<const StepId> steps);
  const Analysis& analyse(const Set& states);

  Encoding& encoding_;
  Set starts_;
  Set states_;
  Set quiet_;
  std::vector<Stage> stages_;
  Transitions own_steps_;
  std::optional<Transitions> prompt_steps_;  ///< Only if there are timeouts.
  Transitions faults_;
  std::optional<Cycles> cycles_;
  Cycles::Facts facts_everywhere_;
  std::list<Analysis> analyses_;
};

}  // namespace unwedge::symbolic
