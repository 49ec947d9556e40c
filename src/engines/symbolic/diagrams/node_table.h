#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/pages.h"

namespace unwedge::symbolic {

/// A variable's place in the order. The top variable has the highest level, and terminals have level 0.
using Level = std::uint32_t;
/// Where a node is in its table. Ids 0 and 1 are terminals with no words.
using NodeId = std::uint32_t;

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E37'79B9'7F4A'7C15;
  return hash ^ (hash >> 29);
}

/// The nodes of decision diagrams. A node is a level and some words, and equal nodes share an id, so two
/// diagrams are equal exactly if their ids are. Nodes never move.
class NodeTable {
 public:
  static constexpr Level kMostLevels = 12'000;  ///< Operations recurse once for each, on the usual stack.

  explicit NodeTable(Budget& budget);

  /// Throws LimitReached.
  NodeId intern(Level level, std::span<const std::uint32_t> words);

  Level level(NodeId node) const { return *at(node) >> kLevelShift; }
  std::span<const std::uint32_t> words(NodeId node) const {
    const std::uint32_t* const header = at(node);
    return {header + 1, *header & kSizeMask};
  }

  [[gnu::always_inline]] void prefetch(NodeId node) const { __builtin_prefetch(at(node)); }

  std::size_t size() const { return size_; }

  // Garbage collection. A node that is not marked when `sweep` runs is freed.
  /// False if it was marked already.
  bool mark(NodeId node);
  bool is_marked(NodeId node) const { return node <= 1 || (*at(node) & kMark) != 0; }
  void sweep();

 private:
  static constexpr unsigned kChunkShift = 19;
  static constexpr std::uint32_t kChunkWords = 1U << kChunkShift;
  static constexpr unsigned kLevelShift = 18;
  static constexpr std::uint32_t kMark = 1U << 17;
  static constexpr std::uint32_t kSizeMask = kMark - 1;

  struct Slot {
    std::uint32_t hash = 0;
    NodeId node = 0;
  };

  std::uint32_t* at(NodeId node) const { return chunks_[node >> kChunkShift] + (node & (kChunkWords - 1)); }
  NodeId allocate(std::size_t size);
  void add_chunk();
  /// Moves the slots that `keep` accepts into a new table.
  template <class Keep>
  void rebuild(std::size_t capacity, Keep keep);

  Charge charge_;
  std::vector<Pages> chunk_pages_;
  std::vector<std::uint32_t*> chunks_;
  std::uint32_t used_ = 2;    ///< Of the last chunk.
  std::vector<NodeId> free_;  ///< By size, the head of a list that runs through the freed nodes' headers.
  Pages slot_pages_;
  std::span<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace unwedge::symbolic
