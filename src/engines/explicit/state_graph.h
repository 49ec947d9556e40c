#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "engines/explicit/batch.h"
#include "engines/explicit/state_space.h"
#include "engines/explicit/state_store.h"
#include "system/system.h"

namespace unwedge {

struct Edge {
  StepId step;
  StateId to;
};

/// The labelled edges between a space's states. The search keeps none; these are worked out on demand,
/// for a block of neighbouring ids at a time, and forgotten again when memory is short.
class StateGraph {
 public:
  explicit StateGraph(const StateSpace& state_space);

  const StateSpace& state_space() const { return state_space_; }

  /// The enabled steps of an expanded state, in declaration order, with faults and with steps that change
  /// nothing. The span is valid until the next call.
  std::span<const Edge> edges(StateId from);
  bool is_own(const Edge& edge) const { return is_own_[edge.step] != 0; }
  /// Whether a fair loop may have the edge.
  bool can_recur(const Edge& edge) const { return can_recur_[edge.step] != 0; }

  /// A shortest walk by own steps that stays within `allowed` states and ends with a `wanted` edge.
  std::optional<std::vector<Edge>> shortest_walk(StateId from, const std::function<bool(StateId)>& allowed,
                                                 const std::function<bool(const Edge&)>& wanted);
  /// The same along `allowed` edges.
  std::optional<std::vector<Edge>> shortest_walk_along(StateId from,
                                                       const std::function<bool(const Edge&)>& allowed,
                                                       const std::function<bool(const Edge&)>& wanted);

  /// Gives back the memory of the states from this one on.
  void forget_from(StateId first);

 private:
  struct Block {
    std::pmr::vector<std::uint32_t> starts;
    std::pmr::vector<Edge> edges;
  };

  void fill(std::size_t index);

  const StateSpace& state_space_;
  Table<StepId, std::uint8_t> is_own_;
  Table<StepId, std::uint8_t> can_recur_;
  unsigned block_shift_;
  std::pmr::vector<std::optional<Block>> blocks_;
  std::size_t filled_end_ = 0;
  Batch batch_;
  Successors successors_;
};

}  // namespace unwedge
