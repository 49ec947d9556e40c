#pragma once

// The states that could still lie in a bad end. An end cannot be left and has a way back from everywhere, so
// three rules narrow them down, each of which may lean on those that were applied before it:
//
// - Measure. A number that no step between candidates lowers, or none raises, is constant in a bad end.
// - Exit. A state is cleared if some step from it changes such a number, or leads to a cleared state.
// - Good trap. A set that no step leaves, and in which the goal holds, has no state of a bad end.
//
// The property holds if no candidate can be reached. A timeout serves as an exit only for a quiet state,
// which is enough since every end has one; wherever else a step matters, a timeout is taken to be able to
// fire.

#include <cstddef>
#include <optional>
#include <vector>

#include "engines/smt/cube.h"
#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "engines/smt/question.h"
#include "engines/smt/terms.h"
#include "system/interpreter.h"

namespace unwedge::smt {

struct EndRefinement {
  enum class Rule { Rises, Falls, Exit, GoodTrap };

  Rule rule = Rule::Exit;
  z3::expr term;  ///< The measure, or the states that are cleared.
  StepId step;    ///< The exit.
  bool only_if_quiet = false;
};

class EndCandidates {
 public:
  enum class Of {
    BadEnds,
    QuietStates,  ///< Any end of the system without timeouts. It has no property.
    BadLoops,     ///< A loop can be left, so only measures apply.
  };

  EndCandidates(Encoding& encoding, const Facts& facts, Effort& effort, Of of, const Property* property);

  /// Looks for measures among the variables and their values, until there are no more or the effort is spent.
  void find_measures();
  /// Clears a reachable candidate, and all like it, if there is an exit nearby. These throw OutOfEffort.
  bool clear(const State& state);
  /// Looks for a good trap around the state, and clears it.
  bool clear_good_trap(const State& inside);
  /// Looks for a set that cannot be left, and that has the one state but not the other, as a measure.
  bool separate(const State& inside, const State& outside);

  Of of() const { return of_; }
  const Property* property() const { return property_; }
  const std::vector<EndRefinement>& narrowings() const { return narrowings_; }
  /// Some state of every bad end has all of these, and is quiet. The list grows.
  const Formulas& conditions() const { return conditions_; }
  /// The step changes none of the measures.
  z3::expr keeps_measures() const;

 private:
  struct Measure {
    ExprId number;
    bool rises = false;
    VariableId variable;  ///< What it reads, if it is a variable or one of its values.
  };
  /// A step from a state that is, or is not, supposed to be quiet.
  struct Hop {
    State from;
    StepId step;
    bool is_quiet = false;
  };

  void suppose(const z3::expr& formula);
  void catch_up();
  void add_measure(const Measure& measure);
  void add_cleared(const EndRefinement& narrowing);
  std::vector<Measure> monotonic_among(std::vector<Measure> measures);
  void add_exits(const std::vector<Measure>& measures);
  void try_goal_as_good_trap();
  std::optional<ExprId> closed_set(const State& inside, const z3::expr& avoided);

  bool is_cleared(const State& state, bool is_quiet) const;
  bool is_exit(const State& from, const State& to, bool is_quiet) const;
  std::optional<std::vector<Hop>> nearest_exit(const State& start, bool is_quiet);
  std::optional<std::vector<Hop>> exit_by_chance(State state);
  void clear_all_like(const Hop& hop);

  Encoding& encoding_;
  const Facts& facts_;
  Effort& effort_;
  Of of_;
  const Property* property_;
  /// It holds what is true of any state of a bad end, whichever step is chosen.
  Solver solver_;
  BoundNames bounds_;
  z3::expr is_quiet_;
  z3::expr is_taken_;
  Formulas supposed_;
  std::size_t quiet_known_ = 0;

  std::vector<EndRefinement> narrowings_;
  Formulas conditions_;
  std::vector<ExprId> measures_;
  std::vector<ExprId> good_traps_;
  std::vector<Cube> cleared_;
  std::vector<Cube> cleared_if_quiet_;
};

}  // namespace unwedge::smt
