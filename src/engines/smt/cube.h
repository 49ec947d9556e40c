#pragma once

#include <compare>
#include <map>
#include <vector>

#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "engines/smt/terms.h"
#include "system/interpreter.h"

namespace unwedge::smt {

struct Bound {
  VariableId variable;
  bool is_upper = false;
  Value value = 0;  ///< Included.

  bool admits(Value held) const { return is_upper ? held <= value : held >= value; }
  friend auto operator<=>(const Bound&, const Bound&) = default;
};

/// The states that keep to all of some bounds, which are sorted. Dropping a bound makes it larger.
using Cube = std::vector<Bound>;

/// The cube that holds this state alone.
Cube cube_of(const System& system, const State& state);
bool contains(const Cube& cube, const State& state);
bool contains(const Cube& outer, const Cube& inner);
Cube without(Cube cube, const Bound& bound);
ExprId condition_of(Encoding& encoding, const Cube& cube);

/// Turns bounds on one state into assumptions for one solver.
class BoundNames {
 public:
  BoundNames(Solver& solver, const System& system, const Terms& state)
      : solver_(solver), system_(system), state_(state) {}

  Formulas of(const Cube& cube);
  /// The bounds that the solver needed for its last query to fail.
  Cube needed(const Cube& cube);

 private:
  Solver& solver_;
  const System& system_;
  const Terms& state_;
  std::map<Bound, z3::expr> names_;
};

}  // namespace unwedge::smt
