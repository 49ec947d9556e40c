#pragma once

// Saturation (Ciardo, Lüttgen and Siminiceanu) finds all that some steps can reach. A node is saturated if
// its set is closed under every step that touches no level above it. Nodes are saturated from the bottom up,
// each as it is made, so only closed sets are ever stored. Those are far more regular than the layers of a
// breadth-first search. A union of closed sets is closed, which is why the work is never redone.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engines/symbolic/diagrams/cache.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/symbolic/diagrams/relations.h"
#include "engines/symbolic/diagrams/sets.h"

namespace unwedge::symbolic {

class Saturation {
 public:
  Saturation(Sets& sets, Relations& relations, std::span<const Relation> steps);
  Saturation(const Saturation&) = delete;
  Saturation& operator=(const Saturation&) = delete;
  ~Saturation() { sets_.close_cache(cache_); }

  /// What one step leads to. A single relation for all of them would be far larger.
  Set successors(const Set& from);
  Set closure(const Set& from);
  /// What can be reached from the part of `from` in `within`, without leaving that.
  Set closure(const Set& from, const Set& within);

  /// The states of a path from some state of `from` to `target`, which must be in the closure. It is found by
  /// going back over how the closure grew, so it costs no more than that did, and is not a shortest one.
  std::vector<Point> path(const Set& from, const std::optional<Set>& within, const Point& target);

 private:
  /// Stands for `within` where every state is allowed. An empty `within` is never passed down.
  static constexpr NodeId kAnywhere = 0;

  /// One firing that added states to a node as it was being saturated.
  struct Firing {
    Relations::Arc arc;
    Set source;
    Set result;
  };
  struct Growth {
    std::vector<Set> before;  ///< The node's children before the first firing.
    std::vector<Firing> firings;
  };

  NodeId step(NodeId node);
  NodeId saturate(NodeId node, NodeId within);
  /// The closure of the image of a saturated node.
  NodeId fire(NodeId node, Relation relation, NodeId within);
  void saturate_children(NodeId node, NodeId within);
  void fire_children(NodeId node, Relation relation, NodeId within);
  /// Fires the steps whose top is `level` on its frame, until nothing changes.
  void close_frame(Level level, NodeId within, Growth* growth = nullptr);
  /// Starts fetching what `fire` will read.
  [[gnu::always_inline]] void announce(NodeId node, Relation relation, NodeId within) const {
    if (node == 0) return;
    cache_->prefetch({node, within, relation.index});
    sets_.prefetch(node);
  }
  NodeId child_of(NodeId within, std::size_t value) const {
    return within == kAnywhere ? kAnywhere : sets_.children(within)[value];
  }
  bool allows(NodeId within, std::size_t value) const {
    return within == kAnywhere || sets_.children(within)[value] != 0;
  }

  class Retracer;

  Sets& sets_;
  const Relations& relations_;
  std::list<Cache>::iterator cache_;
  /// By level, the union of the steps whose top it is.
  std::vector<Relation> by_level_;
  Level lowest_top_ = 0;
  /// By level and then by value, the arcs that leave it. One that keeps the value comes first.
  std::vector<std::vector<std::vector<Relations::Arc>>> arcs_;
  std::vector<std::vector<std::uint8_t>> changed_;  ///< By level and value, for close_frame.
};

}  // namespace unwedge::symbolic
