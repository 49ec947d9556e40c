#pragma once

// Relations between states, as decision diagrams. A node lists arcs from one value of its level to another,
// each with the relation that holds below. A level that is left out keeps its value, so a step's relation
// has nodes only for the variables that it touches. A condition is a relation that changes nothing.

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/id.h"
#include "engines/symbolic/diagrams/cache.h"
#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/work.h"

namespace unwedge::symbolic {

using Relation = Id<struct RelationTag>;

class Relations {
 public:
  static constexpr Relation kNever{0};
  static constexpr Relation kIdentity{1};

  struct Arc {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Relation below;

    friend auto operator<=>(const Arc&, const Arc&) = default;
  };

  Relations(Functions& functions, Work& work);

  /// Where `condition` is true, each written level takes its function's value, if it has such a value.
  Relation of(Function condition, const std::map<Level, Function>& writes = {});
  Relation unite(Relation left, Relation right);
  Relation inverse(Relation relation);
  /// What it does to the `kept` levels for some values of the others, which it then leaves alone. `known` may
  /// serve for as long as `kept` is the same.
  Relation project(Relation relation, const std::vector<bool>& kept,
                   std::unordered_map<Relation, Relation>& known);

  Level level(Relation relation) const { return nodes_.level(relation.index); }
  /// In order of `from`, then `to`.
  auto arcs(Relation relation) const {
    const std::span<const std::uint32_t> words = nodes_.words(relation.index);
    return std::views::iota(std::size_t{0}, words.size() / 2) |
           std::views::transform([words](std::size_t at) {
             return Arc{words[2 * at] >> 16, words[2 * at] & 0xFFFF, Relation(words[2 * at + 1])};
           });
  }

 private:
  /// A condition, then the writes that are still to be made, the top one last.
  using Remainder = std::pair<Function, std::vector<std::pair<Level, Function>>>;

  Relation build(const Remainder& remainder, std::map<Remainder, Relation>& known);
  Relation make(Level level, std::vector<Arc> arcs);
  void append_arcs(Relation relation, Level level, std::vector<Arc>& arcs) const;

  Functions& functions_;
  Work& work_;
  NodeTable nodes_;
  Cache cache_;
};

}  // namespace unwedge::symbolic
