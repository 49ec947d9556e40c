#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engines/explicit/batch.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/kernel.h"
#include "engines/explicit/lanes.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/reduce/stubborn.h"

namespace unwedge {

/// Decides, for the states of one batch, which moves a reduced search takes.
class Pruner {
 public:
  explicit Pruner(const CompiledSystem& model);

  /// In the `full` lanes, partial order leaves nothing out.
  void run(const Batch& batch, const LaneMask& full);

  const LaneMask& taken(std::size_t move) const { return taken_[move]; }
  /// The lanes in which partial order left a move out.
  const LaneMask& pruned() const { return pruned_; }

  /// Over all runs: the moves that change a state, and those of them that partial order left out.
  std::size_t moves_seen() const { return moves_seen_; }
  std::size_t moves_left_out() const { return moves_left_out_; }

 private:
  struct Twin {
    std::size_t move = 0;
    std::size_t instead = 0;
    Kernel::Output when;
  };

  void choose_stubborn_sets(const Batch& batch, const LaneMask& full);

  const CompiledSystem& model_;
  std::vector<std::optional<std::size_t>> move_of_action_;
  std::vector<Twin> twins_;

  std::vector<LaneMask> taken_;
  LaneMask pruned_{};
  std::vector<Word> truth_;  ///< By condition, for the 64 lanes in hand.
  std::vector<std::vector<std::uint32_t>> enabled_;
  std::vector<std::vector<std::uint32_t>> moving_;
  StubbornSets::Scratch scratch_;
  std::size_t moves_seen_ = 0;
  std::size_t moves_left_out_ = 0;
};

}  // namespace unwedge
