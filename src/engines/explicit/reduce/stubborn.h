#pragma once

// Partial-order reduction: in each state, take only the enabled steps of a stubborn set. The set holds one of
// the system's own steps that changes the state. With an enabled action it holds all that conflict with it,
// and with a disabled one, all that could make one of its false atoms true. Faults are actions like any
// other, and so are invariants and witnesses: see interference.h.
//
// Why nothing is lost. Take a stored state s, and a path w from it, without timeouts, to a state e that we
// must find: one that breaks an invariant, is a witness, has an invalid step, or lies in an end.
//
// - If w holds a step of the set, take the first. Nothing before it is in the set, so nothing before it
//   enabled it or conflicts with it. It can move to the front, and the reduced search follows a shorter w.
// - If not, let t be any own step that the search takes at s. It commutes with all of w, so w leads from s.t
//   to e.t, and that will do in place of e. An own step never leaves an end. And if t could switch off what
//   we wanted at e, that action conflicts with t and is in the set, so w could not have enabled it, and it
//   is enabled at s already.
//
// The second case could repeat for ever round a loop. So waves.h makes sure that own steps lead from every
// state to one where all steps are taken, and there w must shrink. Hence every finding is reached, and so
// is some state of every end. waves.h then takes every step throughout each end, so goals are judged on whole
// ends, and timeouts, which are enabled only in ends, are all taken. The argument starts afresh after each.

#include <cstdint>
#include <span>
#include <vector>

#include "engines/explicit/lanes.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/reduce/interference.h"
#include "system/system.h"

namespace unwedge {

class StubbornSets {
 public:
  /// What is known of one state.
  struct View {
    std::span<const std::uint32_t> enabled;  ///< Actions that are steps.
    std::span<const std::uint32_t> moving;   ///< Those of them that change the state, in order.
    std::span<const Word> truth;             ///< By condition, for 64 states.
    Word bit = 0;                            ///< Which of those this one is.
  };

  /// One thread's workspace.
  struct Scratch {
    std::vector<Word> enabled;
    std::vector<Word> moving;
    std::vector<Word> tried;
    std::vector<Word> set;
    std::vector<std::uint32_t> open;
    std::vector<std::uint32_t> chosen;
  };

  StubbornSets(const System& system, const Interference& interference, bool favour_progress);

  std::span<const StepId> steps() const { return steps_; }
  /// What a View must give the truth of.
  std::span<const ExprId> conditions() const { return conditions_; }

  /// The moving actions of a small set.
  std::span<const std::uint32_t> choose(const View& view, Scratch& scratch) const;

 private:
  struct Part {
    std::uint32_t word = 0;
    Word bits = 0;
  };
  /// A stretch of `parts_` or of `atoms_`. A closure reads thousands of them, so they lie side by side.
  struct IndexRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  struct Atom {
    std::uint32_t condition = 0;
    IndexRange enablers;
  };

  struct Action {
    bool is_own = false;
    bool makes_progress = false;
    IndexRange atoms;
    IndexRange conflicts;
  };

  /// Stores the words of the actions' bit set that are not zero.
  IndexRange add_parts(const Interference::Actions& actions);
  std::span<const Part> parts(IndexRange stretch) const {
    return {parts_.data() + stretch.first, parts_.data() + stretch.last};
  }
  /// What must be in the set with this action.
  IndexRange companions(std::uint32_t action, const View& view, const Scratch& scratch) const;
  /// Returns how many moving actions the set has, or `too_many` as soon as that is likely.
  std::size_t close(std::uint32_t seed, std::size_t too_many, const View& view, Scratch& scratch) const;

  std::vector<StepId> steps_;
  std::vector<ExprId> conditions_;
  std::vector<Action> actions_;
  std::vector<Atom> atoms_;
  std::vector<Part> parts_;
};

}  // namespace unwedge
