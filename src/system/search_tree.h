#pragma once

// A small search by the interpreter, for callers that only look around a few states. To expand the nodes in
// order of number is to search breadth first; the caller says how far. replay.h does not use this, so that it
// stays an independent check.

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "system/interpreter.h"
#include "system/tolerant.h"

namespace unwedge {

using StepFilter = std::function<bool(const Step&)>;

/// Distinct nodes, numbered in the order in which they were found, each with the step that first led to it.
/// A node is a state, or a state with whatever else the search tells apart. References to them stay valid.
template <class Node = State>
class SearchTree {
 public:
  /// A step, and the node at its other end.
  struct Edge {
    StepId step;
    std::size_t node = 0;
  };

  SearchTree() = default;
  SearchTree(const SearchTree&) = delete;
  SearchTree& operator=(const SearchTree&) = delete;

  std::size_t size() const { return found_.size(); }
  const Node& operator[](std::size_t number) const { return *found_[number].node; }

  std::optional<std::size_t> find(const Node& node) const {
    const auto entry = numbers_.find(node);
    return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
  }

  /// The node's number, and whether it is new. Without a parent it is a root.
  std::pair<std::size_t, bool> add(Node node, std::optional<Edge> parent = {}) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(node), found_.size());
    if (is_new) found_.push_back({&entry->first, parent});
    return {entry->second, is_new};
  }

  /// Adds where each of the steps leads, in order of declaration. One that fails leads nowhere.
  std::vector<Edge> expand(const System& system, std::size_t from, const StepFilter& may_take) {
    std::vector<Edge> edges;
    for (const StepId id : system.steps.ids()) {
      if (!may_take(system.steps[id])) continue;
      if (std::optional<State> next = try_step(system, id, (*this)[from]))
        edges.push_back({id, add(std::move(*next), Edge{id, from}).first});
    }
    return edges;
  }

  /// The steps from a root to the node, each with the node that it leaves.
  std::vector<Edge> path_to(std::size_t number) const {
    std::vector<Edge> path;
    for (; found_[number].parent; number = path.back().node) path.push_back(*found_[number].parent);
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Found {
    const Node* node;
    std::optional<Edge> parent;
  };

  std::map<Node, std::size_t> numbers_;
  std::vector<Found> found_;
};

}  // namespace unwedge
