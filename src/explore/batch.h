#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "explore/kernel.h"
#include "explore/state_store.h"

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

/// One thread's workspace for running the kernel over several states at once.
class Batch {
 public:
  static constexpr std::size_t kGroups = 8;
  static constexpr std::size_t kMostLanes = kGroups * kWordBits;

  /// Timeouts are enabled only in the states that `quiet` holds. It may be null.
  Batch(const Kernel& kernel, const StateStore* quiet);

  /// The most memory that one lane's successors can take.
  static std::size_t bytes_per_lane(const Kernel& kernel);
  static std::size_t fixed_bytes(const Kernel& kernel) { return kernel.planes * kGroups * sizeof(Word); }

  /// One bit for each lane.
  using Mask = std::array<Word, kGroups>;
  static bool test(const Mask& mask, std::size_t lane) {
    return ((mask[lane / kWordBits] >> (lane % kWordBits)) & 1) != 0;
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

  Mask mask(Kernel::Output output) const;

  /// The successors by each move in the lanes where the given output of it is true.
  void generate(Kernel::Output Kernel::Move::* taken, Successors& successors) const;
  /// In the given lanes, the successors by own moves that `may_be_new` leaves out: one each, or all.
  void generate_known(Mask wanted, bool one_each, Successors& successors) const;

 private:
  Word lanes(Kernel::Output output, std::size_t group) const {
    return (planes_[output.plane * groups_ + group] ^ output.flip) & in_use_[group];
  }

  void run(std::span<const std::uint16_t> arrivals);
  template <class Chooser>
  void generate_chosen(Chooser choose, Successors& successors) const;
  template <class Width>
  void apply(const Successors::Run& run, Width width, Successors& successors) const;

  const Kernel& kernel_;
  const StateStore* quiet_;
  Lookup sources_;
  std::size_t size_ = 0;
  std::size_t groups_ = 1;
  std::array<Word, kGroups> in_use_{};
  Pages plane_pages_;
  Word* planes_;
};

}  // namespace unwedge
