#include "engines/symbolic/diagrams/neighbourhoods.h"

namespace unwedge::symbolic {

LocalValueMasks::LocalValueMasks(const Sets& sets, const Set& set)
    : sets_(sets), nodes_(sets.nodes_of(set)), charge_(sets.work().budget()) {
  for (Level level = 0; level < nodes_.size(); ++level) {
    charge_.add(nodes_[level].size() * 3 * sizeof(Summary));
    sets.work().spend(2 * nodes_[level].size());
    for (const NodeId node : nodes_[level]) {
      Summary sum{};
      Mask own = level == 0 ? 1 : 0;
      for (std::size_t value = 0; level > 0 && value < sets.children(node).size(); ++value) {
        if (sets.children(node)[value] == 0) continue;
        add(sum, above_and_below_[sets.children(node)[value]].second);
        own |= bit_of(value);
      }
      sum[level % kReach] = own;
      above_and_below_[node].second = sum;
    }
  }
  for (Level level = sets.levels(); level > 0; --level) {
    for (const NodeId node : nodes_[level]) {
      Summary above = above_and_below_[node].first;
      for (std::size_t value = 0; value < sets.children(node).size(); ++value) {
        if (sets.children(node)[value] == 0) continue;
        above[level % kReach] = bit_of(value);
        add(above_and_below_[sets.children(node)[value]].first, above);
      }
    }
  }
}

void LocalValueMasks::add(Summary& sum, const Summary& more) {
  for (std::size_t slot = 0; slot < kReach; ++slot) sum[slot] |= more[slot];
}

LocalValueMasks::Summary LocalValueMasks::below(NodeId node, Relation condition) {
  if (node == 0 || condition == Relations::kNever) return {};
  if (condition == Relations::kIdentity) return above_and_below_[node].second;
  const std::uint64_t key = std::uint64_t{node} << 32 | condition.index;
  if (const auto known = filtered_.find(key); known != filtered_.end()) return known->second;
  sets_.work().spend();
  const Level level = sets_.level(node);
  const std::span<const NodeId> children = sets_.children(node);
  Summary sum{};
  Mask own = 0;
  const auto follow = [&](std::size_t value, Relation rest) {
    if (children[value] == 0) return;
    const Summary part = below(children[value], rest);
    if (part[(level - 1) % kReach] == 0) return;
    add(sum, part);
    own |= bit_of(value);
  };
  if (sets_.relations().level(condition) < level) {
    for (std::size_t value = 0; value < children.size(); ++value) follow(value, condition);
  } else {
    for (const Relations::Arc arc : sets_.relations().arcs(condition)) follow(arc.from, arc.below);
  }
  sum[level % kReach] = own;
  return filtered_[key] = sum;
}

std::optional<std::map<Level, LocalValueMasks::Mask>> LocalValueMasks::values_where(Relation condition) {
  const Level top = sets_.relations().level(condition);
  filtered_ = {};
  Summary upper{};
  Summary lower{};
  for (const NodeId node : nodes_[top]) {
    const Summary part = below(node, condition);
    if (part[top % kReach] == 0) continue;
    add(lower, part);
    add(upper, above_and_below_[node].first);
  }
  if (lower[top % kReach] == 0) return std::nullopt;
  std::map<Level, Mask> values;
  for (Level level = top < kReach ? 1 : top - kReach + 1; level <= std::min(top + kReach, sets_.levels());
       ++level)
    values[level] = (level > top ? upper : lower)[level % kReach];
  return values;
}

}  // namespace unwedge::symbolic
