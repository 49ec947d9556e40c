#include "engines/symbolic/diagrams/saturation.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace unwedge::symbolic {

using Arc = Relations::Arc;

Saturation::Saturation(Sets& sets, Relations& relations, std::span<const Relation> steps)
    : sets_(sets),
      relations_(relations),
      by_level_(sets.levels() + 1, Relations::kNever),
      lowest_top_(sets.levels() + 1),
      arcs_(sets.levels() + 1),
      changed_(sets.levels() + 1) {
  for (const Relation step : steps) {
    Relation& merged = by_level_[relations.level(step)];
    merged = relations.unite(merged, step);
  }
  for (Level level = sets.levels(); level > 0; --level) {
    const Relation merged = by_level_[level];
    if (const Level top = relations.level(merged); top < level) {
      // Steps that together apply whatever this level's value belong further down.
      by_level_[top] = relations.unite(by_level_[top], std::exchange(by_level_[level], Relations::kNever));
      continue;
    }
    lowest_top_ = level;
    arcs_[level].resize(sets.frame(level).size());
    changed_[level].resize(sets.frame(level).size());
    for (const Arc arc : relations.arcs(merged)) {
      std::vector<Arc>& leaving = arcs_[level][arc.from];
      if (arc.from != arc.to) {
        leaving.push_back(arc);
      } else if (arc.below != Relations::kIdentity) {
        leaving.insert(leaving.begin(), arc);
      }
    }
  }
  cache_ = sets.open_cache();
}

Set Saturation::successors(const Set& from) {
  sets_.collect_garbage_if_due();
  const NodeId stepped = step(from.node());
  return {sets_, by_level_[0] == Relations::kIdentity ? sets_.unite(stepped, from.node()) : stepped};
}

NodeId Saturation::step(NodeId node) {
  constexpr std::uint32_t kAnyStep = ~std::uint32_t{0};
  const Level level = sets_.level(node);
  if (level < lowest_top_) return 0;
  const Cache::Key key{node, kAnywhere, kAnyStep};
  if (const auto known = cache_->find(key)) return *known;
  const std::span<NodeId> built = sets_.frame(level);
  for (std::size_t value = 0; value < built.size(); ++value) built[value] = step(sets_.children(node)[value]);
  const NodeId below = sets_.make(level);
  return cache_->add(key, sets_.unite(below, sets_.image(node, by_level_[level])));
}

Set Saturation::closure(const Set& from) {
  return {sets_, saturate(from.node(), kAnywhere)};
}

Set Saturation::closure(const Set& from, const Set& within) {
  return {sets_, saturate((from & within).node(), within.node())};
}

NodeId Saturation::saturate(NodeId node, NodeId within) {
  if (node == within || sets_.level(node) < lowest_top_) return node;
  const Cache::Key key{node, within, Relations::kNever.index};
  if (const auto known = cache_->find(key)) return *known;
  const Level level = sets_.level(node);
  saturate_children(node, within);
  close_frame(level, within);
  return cache_->add(key, sets_.make(level));
}

void Saturation::saturate_children(NodeId node, NodeId within) {
  const std::span<const NodeId> children = sets_.children(node);
  const std::span<NodeId> built = sets_.frame(sets_.level(node));
  for (std::size_t value = 0; value < built.size(); ++value)
    built[value] = saturate(children[value], child_of(within, value));
}

NodeId Saturation::fire(NodeId node, Relation relation, NodeId within) {
  if (relation == Relations::kIdentity && (within == kAnywhere || node == 1 || node == within)) return node;
  const Cache::Key key{node, within, relation.index};
  if (const auto known = cache_->find(key)) return *known;
  const Level level = sets_.level(node);
  if (relation == Relations::kIdentity) {
    // It was saturated within another set.
    return cache_->add(key, saturate(sets_.pinned(level) = sets_.intersect(node, within), within));
  }
  fire_children(node, relation, within);
  close_frame(level, within);
  return cache_->add(key, sets_.make(level));
}

void Saturation::fire_children(NodeId node, Relation relation, NodeId within) {
  const Level level = sets_.level(node);
  const std::span<const NodeId> sources = sets_.children(node);
  const std::span<NodeId> built = sets_.frame(level);
  if (relations_.level(relation) < level) {
    for (std::size_t value = 0; value < built.size(); ++value)
      announce(sources[value], relation, child_of(within, value));
    for (std::size_t value = 0; value < built.size(); ++value) {
      const bool leads_on = sources[value] != 0 && allows(within, value);
      built[value] = leads_on ? fire(sources[value], relation, child_of(within, value)) : 0;
    }
    return;
  }
  for (const Arc arc : relations_.arcs(relation))
    announce(sources[arc.from], arc.below, child_of(within, arc.to));
  std::ranges::fill(built, 0);
  for (const Arc arc : relations_.arcs(relation)) {
    if (sources[arc.from] == 0 || (within != kAnywhere && built[arc.to] == child_of(within, arc.to)))
      continue;
    const NodeId result = fire(sources[arc.from], arc.below, child_of(within, arc.to));
    built[arc.to] = sets_.unite(built[arc.to], result);
  }
}

void Saturation::close_frame(Level level, NodeId within, Growth* growth) {
  const std::span<NodeId> built = sets_.frame(level);
  if (growth != nullptr) {
    for (const NodeId child : built) growth->before.emplace_back(sets_, child);
  }
  if (arcs_[level].empty()) return;
  sets_.collect_garbage_if_due();
  std::uint8_t* const changed = changed_[level].data();
  for (std::size_t value = 0; value < built.size(); ++value) {
    changed[value] = built[value] != 0 ? 1 : 0;
    if (built[value] == 0) continue;
    for (const Arc& arc : arcs_[level][value]) announce(built[value], arc.below, child_of(within, arc.to));
  }
  for (bool again = true; std::exchange(again, false);) {
    for (std::size_t value = 0; value < built.size(); ++value) {
      while (std::exchange(changed[value], 0) != 0) {
        for (const Arc& arc : arcs_[level][value]) {
          // The arcs that leave the value are better fired on the whole of its set.
          if (arc.to != value && changed[value] != 0) break;
          if (within != kAnywhere && built[arc.to] == child_of(within, arc.to)) continue;
          const NodeId result = fire(built[value], arc.below, child_of(within, arc.to));
          const NodeId grown = sets_.unite(built[arc.to], result);
          if (grown == built[arc.to]) continue;
          if (growth != nullptr) growth->firings.push_back({arc, {sets_, built[value]}, {sets_, result}});
          built[arc.to] = grown;
          changed[arc.to] = 1;
          again = again || arc.to < value;
        }
      }
    }
  }
}

/// Takes one state back through a closure. Each function is the inverse of its namesake: it is given a state
/// of the result in `point_`, and leaves a state of the argument there.
class Saturation::Retracer {
 public:
  Retracer(Saturation& owner, const Point& target) : owner_(owner), sets_(owner.sets_), point_(target) {}

  std::vector<Point> run(NodeId from, NodeId within) {
    points_ = {point_};
    unsaturate(from, within);
    std::ranges::reverse(points_);
    return std::move(points_);
  }

 private:
  void unsaturate(NodeId node, NodeId within) {
    if (sets_.contains(node, point_)) return;
    const Level level = sets_.level(node);
    owner_.saturate_children(node, within);
    reopen(level, within);
    unsaturate(sets_.children(node)[point_[level]], owner_.child_of(within, point_[level]));
  }

  void unfire(NodeId node, Relation relation, NodeId within) {
    if (relation == Relations::kIdentity) {
      if (within != kAnywhere) unsaturate(Set(sets_, sets_.intersect(node, within)).node(), within);
      return;
    }
    const Level level = sets_.level(node);
    owner_.fire_children(node, relation, within);
    reopen(level, within);
    const std::uint32_t to = point_[level];
    const NodeId below = owner_.child_of(within, to);
    const std::span<const NodeId> sources = sets_.children(node);
    if (owner_.relations_.level(relation) < level) return unfire(sources[to], relation, below);
    for (const Arc arc : owner_.relations_.arcs(relation)) {
      if (arc.to != to || sources[arc.from] == 0) continue;
      if (!sets_.contains(owner_.fire(sources[arc.from], arc.below, below), point_)) continue;
      unfire(sources[arc.from], arc.below, below);
      point_[level] = arc.from;
      return;
    }
    throw InternalError("a state of an image has no source");
  }

  /// Undoes close_frame, always by the first firing that gave the state.
  void reopen(Level level, NodeId within) {
    if (sets_.contains(sets_.frame(level)[point_[level]], point_)) return;
    Growth growth;
    owner_.close_frame(level, within, &growth);
    while (!sets_.contains(growth.before[point_[level]].node(), point_)) {
      const auto firing = std::ranges::find_if(growth.firings, [&](const Firing& each) {
        return each.arc.to == point_[level] && sets_.contains(each.result.node(), point_);
      });
      if (firing == growth.firings.end()) throw InternalError("a state of a closure has no source");
      unfire(firing->source.node(), firing->arc.below, owner_.child_of(within, firing->arc.to));
      point_[level] = firing->arc.from;
      sets_.work().spend(point_.size());
      points_.push_back(point_);
    }
  }

  Saturation& owner_;
  Sets& sets_;
  Point point_;
  std::vector<Point> points_;
};

std::vector<Point> Saturation::path(const Set& from, const std::optional<Set>& within, const Point& target) {
  const Set start = within ? from & *within : from;
  return Retracer(*this, target).run(start.node(), within ? within->node() : kAnywhere);
}

}  // namespace unwedge::symbolic
