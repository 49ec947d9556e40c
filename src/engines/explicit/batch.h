#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engines/explicit/compiled_system.h"
#include "engines/explicit/kernel.h"
#include "engines/explicit/lanes.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/pages.h"
#include "engines/explicit/reduce/canonicalizer.h"
#include "engines/explicit/state_store.h"

namespace unwedge {

/// The successors of one batch, grouped by move and then in order of lane.
struct Successors {
  struct Run {
    const Kernel::Move* move = nullptr;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  Lookup lookup;
  std::vector<std::uint16_t> lanes;  ///< The lane that each successor came from.
  std::vector<Run> runs;
};

/// The states in which more steps are taken than elsewhere: see waves.h. Either may be null.
struct ExpansionSets {
  const StateStore* quiet = nullptr;  ///< Timeouts are enabled.
  const StateStore* full = nullptr;   ///< Partial order leaves nothing out.
};

class Pruner;

/// One thread's workspace for running the kernel over several states at once.
class Batch {
 public:
  static constexpr std::size_t kMostLanes = kLaneGroups * kWordBits;

  Batch(const CompiledSystem& model, ExpansionSets marks);
  ~Batch();

  /// The most memory that one lane's successors can take.
  static std::size_t bytes_per_lane(const Kernel& kernel);
  static std::size_t fixed_bytes(const Kernel& kernel) {
    return (kernel.planes + kernel.moves.size() + kernel.probes.size()) * sizeof(LaneMask);
  }

  /// `arrivals` has the index of the move that first led to each state, or is empty if that is not known.
  void evaluate(const StateStore& store, StateId first, std::size_t count,
                std::span<const std::uint16_t> arrivals = {});
  void evaluate(const StateStore& store, std::span<const StateId> states);

  std::size_t size() const { return size_; }
  bool test(Kernel::Output output, std::size_t lane) const {
    return ((lanes(output, lane / kWordBits) >> (lane % kWordBits)) & 1) != 0;
  }
  /// The first lane in which the output has the given value.
  std::optional<std::size_t> first(Kernel::Output output, bool value = true) const;

  LaneMask mask(Kernel::Output output) const;
  /// One word of that.
  Word lanes(Kernel::Output output, std::size_t group) const {
    return (planes_[output.plane * groups_ + group] ^ output.flip) & in_use_[group];
  }

  /// Which moves the reductions take in these states. Null if they take all.
  const Pruner* pruner();

  /// The successors by each move in the lanes where the given output of it is true, as far as the
  /// reductions take it. They never take one that changes nothing.
  void generate(Kernel::Output Kernel::Move::* taken, Successors& successors);
  /// In the given lanes, the successors by own moves that `may_be_new` leaves out: one each, or all.
  void generate_known(LaneMask wanted, bool one_each, Successors& successors);

 private:
  void run(std::span<const std::uint16_t> arrivals);
  template <class Chooser>
  void generate_chosen(Chooser choose, Successors& successors);
  LaneMask lanes_in(const StateStore* store);
  template <class Width>
  void apply(const Successors::Run& run, Width width, Successors& successors) const;

  const Kernel& kernel_;
  ExpansionSets marks_;
  const Canonicalizer* canonicalizer_;
  Canonicalizer::Scratch sorter_scratch_;
  std::unique_ptr<Pruner> pruner_;
  bool is_pruner_current_ = false;
  Lookup sources_;
  std::size_t size_ = 0;
  std::size_t groups_ = 1;
  std::array<Word, kLaneGroups> in_use_{};
  Pages plane_pages_;
  Word* planes_;
};

}  // namespace unwedge
