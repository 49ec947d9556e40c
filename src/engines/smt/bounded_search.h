#pragma once

// Bounded model checking. One frame is a sweep: every step in the order of declaration, each taken or passed
// over, and each seeing what the ones before it did. So any number of independent steps, and a whole pass of
// a process, fit in one frame, and the steps that were taken are a trace as they stand.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "engines/smt/question.h"
#include "engines/smt/terms.h"
#include "system/finding.h"

namespace unwedge::smt {

class BoundedSearch {
 public:
  /// It takes every enabled step to count, whatever the question's `moves`.
  BoundedSearch(const Question& question, Effort& effort);

  /// A path of at most that many sweeps, if there is one. Throws OutOfEffort.
  std::optional<Path> search(std::size_t most_sweeps);
  /// No path has fewer sweeps than this, and so none has fewer steps.
  std::size_t cleared() const { return cleared_; }

 private:
  struct Frame {
    Terms state;
    z3::expr is_target;
    /// The sweep that leaves this state, once there is one.
    std::vector<std::pair<StepId, z3::expr>> taken;
    Formulas timeouts;
    std::size_t quiet_known = 0;
    std::size_t target_known = 0;
  };

  void add_frame();
  void sweep();
  void catch_up();
  Path path_in(const z3::model& model) const;

  const Question& question_;
  const Encoding& encoding_;
  Effort& effort_;
  Solver solver_;
  std::vector<Frame> frames_;
  std::size_t cleared_ = 0;
};

}  // namespace unwedge::smt
