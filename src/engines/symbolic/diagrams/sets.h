#pragma once

// Sets of states, as multi-valued decision diagrams. A node has a child for each value of its level, and no
// level is left out, so every path from the top to the terminal 1 spells one state.

#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "engines/symbolic/diagrams/cache.h"
#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/symbolic/diagrams/relations.h"
#include "engines/work.h"

namespace unwedge::symbolic {

class Sets;

/// One state: the value of each level. Level 0 is unused.
using Point = std::vector<std::uint32_t>;

/// A set that garbage collection leaves alone for as long as this lives.
class Set {
 public:
  Set() = default;
  Set(Sets& sets, NodeId node);
  Set(const Set& other) : Set() { hold(other.sets_, other.node_); }
  Set& operator=(const Set& other) {
    if (this != &other) hold(other.sets_, other.node_);
    return *this;
  }
  ~Set() { hold(nullptr, 0); }

  NodeId node() const { return node_; }
  bool empty() const { return node_ == 0; }

  friend bool operator==(const Set& a, const Set& b) { return a.node_ == b.node_; }
  friend Set operator|(const Set& a, const Set& b);
  friend Set operator&(const Set& a, const Set& b);
  friend Set operator-(const Set& a, const Set& b);

 private:
  friend class Sets;

  void hold(Sets* sets, NodeId node) noexcept;

  Sets* sets_ = nullptr;
  NodeId node_ = 0;
  Set* previous_ = nullptr;
  Set* next_ = nullptr;
};

class Sets {
 public:
  Sets(const LevelSizes& sizes, const Relations& relations, Work& work);
  Sets(const Sets&) = delete;
  Sets& operator=(const Sets&) = delete;

  /// Every combination of each level's choices.
  Set product(const std::vector<std::vector<std::uint32_t>>& choices);
  Set only(const Point& point);
  /// The states that the relation leads to from these.
  Set image(const Set& from, Relation relation);
  /// For each relation, whether it leads anywhere from these states.
  std::vector<bool> applies(const Set& from, std::span<const Relation> relations);

  /// The set may be one of a lower level.
  bool contains(NodeId node, const Point& point) const;
  /// The set must not be empty.
  Point first(const Set& set) const;
  /// The set's nodes, by level and in order of id.
  std::vector<std::vector<NodeId>> nodes_of(const Set& set) const;

  // For operations of their own on bare nodes. These never collect garbage.
  NodeId unite(NodeId left, NodeId right);
  NodeId intersect(NodeId left, NodeId right);
  NodeId subtract(NodeId left, NodeId right);
  NodeId image(NodeId from, Relation relation);
  Level level(NodeId node) const { return nodes_.level(node); }
  std::span<const NodeId> children(NodeId node) const { return nodes_.words(node); }
  [[gnu::always_inline]] void prefetch(NodeId node) const { nodes_.prefetch(node); }
  /// Where the one node that is being built at this level keeps its children. They are not garbage, and
  /// neither is what `pinned` holds.
  std::span<NodeId> frame(Level level) {
    return {frames_.data() + frame_starts_[level], frames_.data() + frame_starts_[level + 1] - 1};
  }
  NodeId& pinned(Level level) { return frames_[frame_starts_[level + 1] - 1]; }
  NodeId make(Level level);

  /// Frees the nodes that nothing holds, if there are many.
  void collect_garbage_if_due() {
    if (nodes_.size() > collect_at_) collect_garbage();
  }
  /// The next collection comes at this many nodes, and later ones whenever they have doubled.
  void collect_garbage_from(std::size_t nodes) { collect_at_ = nodes; }
  /// A cache whose entries go with their nodes.
  std::list<Cache>::iterator open_cache() { return caches_.emplace(caches_.end(), work_.budget()); }
  void close_cache(std::list<Cache>::iterator cache) { caches_.erase(cache); }

  Level levels() const { return static_cast<Level>(frame_starts_.size() - 2); }
  std::size_t node_count() const { return nodes_.size(); }
  const Relations& relations() const { return relations_; }
  Work& work() const { return work_; }

 private:
  friend class Set;

  template <class Operation>
  NodeId combine(Cache::Key key, Operation operation);
  bool applies(NodeId from, Relation relation);
  void collect_garbage();
  void mark(NodeId node);

  const Relations& relations_;
  Work& work_;
  NodeTable nodes_;
  std::list<Cache> caches_;
  Cache& cache_;
  std::vector<NodeId> frames_;
  std::vector<std::size_t> frame_starts_;
  Set* held_ = nullptr;
  std::size_t collect_at_;
};

}  // namespace unwedge::symbolic
