#pragma once

// The times of a trace's steps, as unknowns for Z3. Whatever times the trace can have in the order shown meet
// these constraints, so what they rule out or imply holds of it. The reverse need not be so, and a solution
// counts only once the interpreter has replayed it.

#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "engines/smt/session.h"
#include "engines/timed/bounds.h"
#include "explain/window/ordering.h"
#include "system/system.h"

namespace unwedge::smt {

class Timetable {
 public:
  /// Z3 used up its allowance of work, which is counted in its own steps and not in time.
  struct GaveUp : std::exception {};

  /// Bounds of stretches that cannot all be kept, none of which can be left out.
  struct Conflict {
    std::vector<const EnabledInterval*> too_quick;
    std::vector<const EnabledInterval*> too_slow;
  };

  Timetable(Session& session, const System& system, const Ordering& ordering);

  /// From now on, even unrelated steps keep their order.
  void keep_whole_order();
  /// A time for each event within the declared bounds, if there is such a choice.
  std::optional<std::vector<timed::Ticks>> solve();
  /// After `solve` found none.
  Conflict conflict();
  /// Whether other durations would do, given that an `after` with one value has some one value above zero.
  bool allows_other_durations();
  /// Whether one stretch lasts for all of another, whatever the durations.
  bool encloses(std::size_t outer, std::size_t inner);
  /// The whole seconds for which a stretch must last if the declared bounds are kept, or 0 if `unless` will
  /// do.
  std::int64_t least_seconds(std::size_t stretch, timed::Ticks unless);

 private:
  struct Bound {
    z3::expr is_kept;
    const EnabledInterval* stretch;
    bool is_upper;
  };

  bool is_possible(const std::vector<z3::expr>& assumptions);
  bool can_keep(const std::vector<Bound>& bounds);
  z3::expr assumption_of(const z3::expr& claim);
  z3::expr start_of(const EnabledInterval& stretch);

  Session& session_;
  const System& system_;
  const Ordering& ordering_;
  z3::solver solver_;
  int unknowns_ = 0;
  std::vector<z3::expr> times_;
  std::vector<z3::expr> starts_;  ///< By stretch, as the next is.
  std::vector<z3::expr> ends_;
  std::vector<Bound> bounds_;
};

}  // namespace unwedge::smt
