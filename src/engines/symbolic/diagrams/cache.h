#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "base/budget.h"
#include "engines/explicit/pages.h"
#include "engines/symbolic/diagrams/node_table.h"

namespace unwedge::symbolic {

/// The results of recent operations. It grows with use, and forgets the oldest where it is crowded.
class Cache {
 public:
  /// `first` is never 0. In a cache of sets, `first` and `second` are sets and `tag` is not.
  struct Key {
    NodeId first = 0;
    NodeId second = 0;
    std::uint32_t tag = 0;

    friend bool operator==(const Key&, const Key&) = default;
  };

  explicit Cache(Budget& budget);

  std::optional<NodeId> find(Key key) const {
    for (const Entry& entry : line_of(key)) {
      if (entry.key == key) return entry.result;
    }
    return std::nullopt;
  }

  /// A lookup waits for memory, so several are best announced together.
  [[gnu::always_inline]] void prefetch(Key key) const { __builtin_prefetch(&line_of(key)); }

  /// Returns `result`.
  NodeId add(Key key, NodeId result) {
    if (++added_ > 2 * lines_.size()) grow();
    put({key, result});
    return result;
  }

  /// Forgets whatever names a node that is not marked.
  void sweep(const NodeTable& nodes);

 private:
  struct Entry {
    Key key;
    NodeId result = 0;
  };
  /// One line of the processor's cache.
  using Line = std::array<Entry, 4>;

  Line& line_of(Key key) const {
    const std::uint64_t hash = mix(mix(std::uint64_t{key.first} << 32 | key.second, 0), key.tag);
    return lines_[(hash >> 8) & (lines_.size() - 1)];
  }
  void put(const Entry& entry) {
    Line& line = line_of(entry.key);
    line = {entry, line[0], line[1], line[2]};
  }
  void grow();

  Budget& budget_;
  Charge charge_;
  Pages pages_;
  std::span<Line> lines_;
  std::size_t added_ = 0;
  std::size_t refusals_ = 0;  ///< How often it could not grow for lack of memory.
};

}  // namespace unwedge::symbolic
