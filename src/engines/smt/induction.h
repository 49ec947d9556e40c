#pragma once

// Induction that strengthens itself: IC3, also called property-directed reachability. Level k is a set of
// lemmas that hold for k steps from the start. A target state that level k admits is traced back until it
// either meets the start, or has no predecessor; it is then widened to a cube and ruled out. When every lemma
// of some level also holds at the next, no step can break them, and they are the proof. A fresh solver checks
// that before it is given out.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "engines/smt/cube.h"
#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "engines/smt/question.h"
#include "engines/smt/terms.h"
#include "system/finding.h"

namespace unwedge::smt {

class Induction {
 public:
  Induction(const Question& question, Effort& effort);

  /// Nothing if it would take more levels than that. Throws OutOfEffort.
  std::optional<Answer> search(std::size_t most_levels);
  /// No path has fewer steps than this.
  std::size_t cleared() const { return top_; }

 private:
  struct Level {
    z3::expr is_on;
    std::vector<Cube> blocked;  ///< Those that are not known to be blocked at a later level.
  };

  void catch_up();
  void add_level();
  Formulas assume_level(std::size_t level) const;
  bool meets_start(const Cube& cube) const;
  bool is_blocked(const State& state, std::size_t level) const;
  /// Whether a step from outside the cube, at the level before, leads into it. If not, the cube grows.
  bool can_enter(Cube& cube, std::size_t level, std::pair<State, StepId>* from = nullptr);
  std::size_t widen_and_block(Cube cube, std::size_t level);
  void block(const Cube& cube, std::size_t level);
  std::optional<Path> trace_back(const State& target);
  std::optional<std::size_t> push_lemmas();
  Answer proof_from(std::size_t level);

  const Question& question_;
  Encoding& encoding_;
  Effort& effort_;
  Solver solver_;
  BoundNames now_;
  BoundNames next_;
  z3::expr is_moving_;
  z3::expr is_target_;
  std::size_t quiet_known_ = 0;
  std::size_t target_known_ = 0;
  std::vector<Level> levels_;
  std::size_t top_ = 0;
  Table<VariableId, std::size_t> uses_;  ///< How many lemmas have needed each variable.
};

}  // namespace unwedge::smt
