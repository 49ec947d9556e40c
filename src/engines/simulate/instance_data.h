#pragma once

// A large fleet does not fit in the processor's cache, and a group picks its members at random. So each
// member's first step would be followed by dozens of misses, one after another. Fetching all of the member's
// data ahead of time lets them overlap.

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace unwedge::simulate {

/// Part of an array. The compiler drops a call that only prefetches, unless it is inlined.
struct IndexRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  template <class Items>
  [[gnu::always_inline]] void prefetch(const Items& items) const {
    constexpr std::size_t kLine = 64;
    constexpr std::size_t kMostBytes = 32 * kLine;
    if (first == last) return;
    const auto* start = reinterpret_cast<const char*>(&items.begin()[first]);
    const std::size_t bytes = std::min((last - first) * sizeof(*items.begin()), kMostBytes);
    for (std::size_t offset = 0; offset < bytes; offset += kLine) __builtin_prefetch(start + offset);
    __builtin_prefetch(start + bytes - 1);
  }
};

/// Where one element of an array of instances has its data.
struct InstanceData {
  IndexRange steps;
  IndexRange actions;
  IndexRange cells;
  IndexRange links;
  IndexRange operands;
};

}  // namespace unwedge::simulate
