#pragma once

// The zones that a search has found, each with the one that it came from. A zone that lies within another of
// its place adds nothing, and is not searched from.

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "base/id.h"
#include "engines/explicit/state_store.h"
#include "engines/timed/acceleration.h"
#include "engines/timed/places.h"
#include "engines/timed/zone.h"
#include "engines/timed/zone_index.h"

namespace unwedge::timed {

using NodeId = Id<struct ZoneNodeTag>;

struct Node {
  /// Any number of rounds of the loop that led from the node's parent to `end`.
  struct Loop {
    LoopShift rounds;
    NodeId end;
  };

  StateId place;
  Zone zone;
  std::optional<NodeId> parent;
  const Transition* transition = nullptr;  ///< Between the parent and this, unless `loop` is.
  std::unique_ptr<const Loop> loop;
  std::uint32_t depth = 0;
  bool is_covered = false;
};

class ZoneTree {
 public:
  ZoneTree(const Places& places, Direction direction)
      : places_(places), direction_(direction), charge_(places.budget()) {}

  std::size_t size() const { return nodes_.size(); }
  std::size_t waiting() const { return queue_.size(); }
  const Node& operator[](NodeId id) const { return nodes_[id.index]; }
  /// The nodes of a place that no other covers, oldest first.
  std::vector<NodeId> at(StateId place) const {
    return has(place) ? uncovered_[place.index].items() : std::vector<NodeId>();
  }
  bool has(StateId place) const {
    return place.index < uncovered_.size() && !uncovered_[place.index].empty();
  }

  bool covers(StateId place, const Zone& zone) const;
  /// Throws LimitReached.
  NodeId add(Node node, bool is_urgent);
  /// The next node to search from.
  std::optional<NodeId> take();
  /// If the node closes a loop, a node for all further rounds, unless that is covered.
  std::optional<Node> further_rounds(NodeId id) const;

 private:
  const Places& places_;
  Direction direction_;
  Charge charge_;
  std::deque<Node> nodes_;
  std::vector<ZoneIndex<NodeId>> uncovered_;
  std::deque<NodeId> queue_;
};

}  // namespace unwedge::timed
