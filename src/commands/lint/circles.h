#pragma once

// A circle is a set of steps, each waiting for something that only the next could bring about, with a `needs`
// among the waits. They are looked for in two states that the system really reaches: the start, and the state
// after steps that take away what is needed, such as crashes. No step of a circle can ever fire from there.

#include <functional>
#include <set>
#include <vector>

#include "commands/lint/condition_enumerator.h"
#include "system/system.h"

namespace unwedge::lint {

struct Circle {
  struct Link {
    StepId step;
    const Conjunct* waits_for;
  };

  std::vector<Link> links;    ///< The first waits for the circle's first `needs` in the text.
  std::vector<StepId> after;  ///< The way there from the start.
};

struct Circles {
  std::vector<Circle> found;
  std::set<StepId> held_up;  ///< The steps that a circle keeps from ever starting, its own included.
};

/// Finds those with a `needs` at a place that `counts`.
Circles find_circles(const System& system, ConditionEnumerator& cases,
                     const std::function<bool(Span)>& counts);

}  // namespace unwedge::lint
