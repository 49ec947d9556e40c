#pragma once

// A place is a state of a timed system without its clocks' values: the location of a timed automaton. The
// interpreter works out each place and its transitions once, when a search first needs it.

#include <deque>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/state_store.h"
#include "engines/timed/bounds.h"
#include "engines/timed/zone.h"
#include "system/finding.h"

namespace unwedge::timed {

/// A step that is enabled in a place.
struct Transition {
  StepId step;
  StateId from;
  bool is_own = true;
  Clock clock = 0;        ///< 0 if the step may fire at any time.
  StateId to = kNoState;  ///< Known once the step has fired from there.
  ClockMap sources;       ///< From the clocks of `to`.
  ClockMap targets;       ///< From the clocks of `from`.
};

struct Place {
  std::vector<Transition> transitions;
  std::vector<FiringInterval> clocks;  ///< That of clock 0 allows anything.
  Table<PropertyId, bool> meets;
  std::vector<const Transition*> arrivals;
  std::optional<Finding>
      failure;  ///< A property or a guard that cannot be evaluated. Then there are no transitions.

  /// Keeps the values at which no step is overdue. Returns whether there are any.
  bool keep_timely(Zone& zone) const;
  Zone whole() const;
  /// Keeps the values at which the transition can be made.
  bool keep_ready(const Transition& transition, Zone& zone) const {
    return zone.keep_between(transition.clock, clocks[transition.clock].earliest,
                             clocks[transition.clock].latest);
  }
};

class Places {
 public:
  /// Throws InputError for a bound that is too long.
  Places(const System& system, Budget& budget);

  const System& system() const { return system_; }
  Budget& budget() const { return budget_; }
  std::size_t size() const { return places_.size(); }
  const Place& operator[](StateId id) const { return places_[id.index]; }
  State state(StateId id) const { return layout_.unpack(store_.packed(id).data()); }
  /// kNoState if no search has come to it.
  StateId find(const State& state) const { return store_.find(layout_.pack(state).data()); }

  StateId add(const State& state);
  /// Fills in where a transition leads. Returns false if its effects cannot be evaluated.
  bool follow(StateId from, std::size_t index);

 private:
  Place examine(StateId id, const State& state) const;

  const System& system_;
  Budget& budget_;
  Charge charge_;
  Layout layout_;
  StateStore store_;
  std::deque<Place> places_;
};

}  // namespace unwedge::timed
