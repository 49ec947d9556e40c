#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/kernel.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/reduce/canonicalizer.h"
#include "engines/explicit/reduce/reductions.h"
#include "engines/explicit/reduce/slicing.h"
#include "engines/explicit/reduce/stubborn.h"
#include "engines/explicit/reduce/symmetry.h"
#include "system/interpreter.h"

namespace unwedge {

/// A system made ready for searching: reduced where that applies, packed and compiled. Any number of searches
/// may share one.
class CompiledSystem {
 public:
  /// Weak fairness is about which actor takes a turn, and in what loop. Symmetry exchanges actors and partial
  /// order leaves loops out, so it allows only slicing. Throws LimitReached.
  CompiledSystem(const System& system, Reductions allowed, Budget& budget);

  const System& original() const { return original_; }
  /// What is searched. It has the original's ids.
  const System& system() const { return reduced_ ? *reduced_ : original_; }
  const Layout& layout() const { return *layout_; }
  /// Its probes are the stubborn sets' conditions, then the twins'.
  const Kernel& kernel() const { return *kernel_; }

  /// Those that found something to reduce.
  Reductions reductions() const {
    return {canonicalizer_.has_value(), stubborn_.has_value(), !slice_.empty(), favours_progress_};
  }
  const Slice& slice() const { return slice_; }
  const Symmetry& symmetry() const { return symmetry_; }
  const Canonicalizer* canonicalizer() const { return canonicalizer_ ? &*canonicalizer_ : nullptr; }
  const StubbornSets* stubborn() const { return stubborn_ ? &*stubborn_ : nullptr; }

  // Estimates, in the units of engines/work.h.
  static std::uint64_t work_to_build(const System& system, Reductions allowed);
  std::uint64_t work_for(std::uint64_t states) const { return states * work_per_state_; }
  std::uint64_t states_for(std::uint64_t work) const { return work / work_per_state_; }

  /// The packed state that stands for one of the original's.
  std::vector<Word> image(const State& state,
                          std::vector<Canonicalizer::Rearrangement>* done = nullptr) const;

 private:
  const System& original_;
  std::optional<System> reduced_;
  Slice slice_;
  Symmetry symmetry_;
  std::optional<StubbornSets> stubborn_;
  bool favours_progress_ = false;
  std::optional<Layout> layout_;
  std::optional<Canonicalizer> canonicalizer_;
  std::optional<Kernel> kernel_;
  std::uint64_t work_per_state_ = 1;
};

/// The system's own steps alone, and with no regard for fairness.
System without_faults(System system);

}  // namespace unwedge
