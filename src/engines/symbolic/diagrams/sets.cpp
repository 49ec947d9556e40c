#include "engines/symbolic/diagrams/sets.h"

#include <algorithm>

#include "engines/tuning.h"

namespace unwedge::symbolic {
namespace {

/// An image's key has the second set 0, and its relation as the tag. That of `applies` has 1.
enum SetTag : std::uint32_t { kUnite, kIntersect, kSubtract };

/// With its share of the hash table and the caches.
constexpr std::size_t kBytesPerNode = 80;

}  // namespace

Set::Set(Sets& sets, NodeId node) {
  hold(&sets, node);
}

void Set::hold(Sets* sets, NodeId node) noexcept {
  node_ = node;
  if (sets == sets_) return;
  if (sets_ != nullptr) {
    (previous_ != nullptr ? previous_->next_ : sets_->held_) = next_;
    if (next_ != nullptr) next_->previous_ = previous_;
  }
  sets_ = sets;
  if (sets == nullptr) return;
  previous_ = nullptr;
  next_ = std::exchange(sets->held_, this);
  if (next_ != nullptr) next_->previous_ = this;
}

Set operator|(const Set& a, const Set& b) {
  return a.empty() ? b : Set(*a.sets_, a.sets_->unite(a.node_, b.node_));
}

Set operator&(const Set& a, const Set& b) {
  return a.empty() ? a : Set(*a.sets_, a.sets_->intersect(a.node_, b.node_));
}

Set operator-(const Set& a, const Set& b) {
  return a.empty() ? a : Set(*a.sets_, a.sets_->subtract(a.node_, b.node_));
}

Sets::Sets(const LevelSizes& sizes, const Relations& relations, Work& work)
    : relations_(relations),
      work_(work),
      nodes_(work.budget()),
      cache_(*open_cache()),
      frame_starts_{0},
      collect_at_(std::min(tuning::kNodesBeforeCollection, work.budget().memory_left() / kBytesPerNode)) {
  for (const std::uint32_t size : sizes) frame_starts_.push_back(frame_starts_.back() + size + 1);
  frames_.resize(frame_starts_.back());
}

NodeId Sets::make(Level level) {
  const std::span<const NodeId> children = frame(level);
  work_.spend(1 + children.size() / 16);
  if (std::ranges::all_of(children, [](NodeId child) { return child == 0; })) return 0;
  return nodes_.intern(level, children);
}

Set Sets::product(const std::vector<std::vector<std::uint32_t>>& choices) {
  NodeId below = 1;
  for (Level level = 1; level <= levels(); ++level) {
    std::ranges::fill(frame(level), 0);
    for (const std::uint32_t choice : choices[level]) frame(level)[choice] = below;
    below = make(level);
  }
  return {*this, below};
}

Set Sets::only(const Point& point) {
  std::vector<std::vector<std::uint32_t>> choices;
  choices.reserve(point.size());
  for (const std::uint32_t place : point) choices.push_back({place});
  return product(choices);
}

template <class Operation>
NodeId Sets::combine(Cache::Key key, Operation operation) {
  if (const auto known = cache_.find(key)) return *known;
  const Level top = level(key.first);
  const std::span<const NodeId> left = children(key.first);
  const NodeId* const right = children(key.second).data();
  NodeId* const built = frame(top).data();
  for (std::size_t value = 0; value < left.size(); ++value) {
    const auto [low, high] = std::minmax(left[value], right[value]);
    if (low == 0 || low == high) continue;
    cache_.prefetch(key.tag == kSubtract ? Cache::Key{left[value], right[value], key.tag}
                                         : Cache::Key{low, high, key.tag});
    prefetch(low);
    prefetch(high);
  }
  bool is_left = true;
  bool is_right = true;
  for (std::size_t value = 0; value < left.size(); ++value) {
    built[value] = operation(left[value], right[value]);
    is_left = is_left && built[value] == left[value];
    is_right = is_right && built[value] == right[value];
  }
  if (!is_left && !is_right) return cache_.add(key, make(top));
  work_.spend(1 + left.size() / 16);
  return cache_.add(key, is_left ? key.first : key.second);
}

NodeId Sets::unite(NodeId left, NodeId right) {
  if (left == 0 || left == right) return right;
  if (right == 0) return left;
  return combine({std::min(left, right), std::max(left, right), kUnite},
                 [this](NodeId a, NodeId b) { return unite(a, b); });
}

NodeId Sets::intersect(NodeId left, NodeId right) {
  if (left == 0 || left == right) return left;
  if (right == 0) return 0;
  return combine({std::min(left, right), std::max(left, right), kIntersect},
                 [this](NodeId a, NodeId b) { return intersect(a, b); });
}

NodeId Sets::subtract(NodeId left, NodeId right) {
  if (left == 0 || left == right) return 0;
  if (right == 0) return left;
  return combine({left, right, kSubtract}, [this](NodeId a, NodeId b) { return subtract(a, b); });
}

Set Sets::image(const Set& from, Relation relation) {
  collect_garbage_if_due();
  return {*this, image(from.node(), relation)};
}

NodeId Sets::image(NodeId from, Relation relation) {
  if (from == 0 || relation == Relations::kNever) return 0;
  if (relation == Relations::kIdentity) return from;
  const Cache::Key key{from, 0, relation.index};
  if (const auto known = cache_.find(key)) return *known;
  const Level top = level(from);
  const std::span<const NodeId> sources = children(from);
  const std::span<NodeId> built = frame(top);
  if (relations_.level(relation) < top) {
    for (std::size_t value = 0; value < built.size(); ++value) built[value] = image(sources[value], relation);
  } else {
    std::ranges::fill(built, 0);
    for (const Relations::Arc arc : relations_.arcs(relation))
      built[arc.to] = unite(built[arc.to], image(sources[arc.from], arc.below));
  }
  return cache_.add(key, make(top));
}

std::vector<bool> Sets::applies(const Set& from, std::span<const Relation> relations) {
  // Every node of a level is part of some state, so each relation need only be tried from its own top.
  const std::vector<std::vector<NodeId>> nodes = nodes_of(from);
  std::vector<bool> found;
  for (const Relation relation : relations) {
    found.push_back(std::ranges::any_of(nodes[relations_.level(relation)],
                                        [&](NodeId node) { return applies(node, relation); }));
  }
  return found;
}

bool Sets::applies(NodeId from, Relation relation) {
  if (from == 0 || relation <= Relations::kIdentity) return from != 0 && relation == Relations::kIdentity;
  const Cache::Key key{from, 1, relation.index};
  if (const auto known = cache_.find(key)) return *known != 0;
  work_.spend();
  const std::span<const NodeId> sources = children(from);
  const bool found = relations_.level(relation) < level(from)
                         ? std::ranges::any_of(
                               sources, [&](NodeId source) { return applies(source, relation); })
                         : std::ranges::any_of(
                               relations_.arcs(relation),
                               [&](Relations::Arc arc) { return applies(sources[arc.from], arc.below); });
  return cache_.add(key, found ? 1 : 0) != 0;
}

bool Sets::contains(NodeId node, const Point& point) const {
  while (node > 1) node = children(node)[point[level(node)]];
  return node == 1;
}

Point Sets::first(const Set& set) const {
  Point point(levels() + 1);
  for (NodeId node = set.node(); node > 1;) {
    const std::span<const NodeId> below = children(node);
    const auto child = std::ranges::find_if(below, [](NodeId each) { return each != 0; });
    point[level(node)] = static_cast<std::uint32_t>(child - below.begin());
    node = *child;
  }
  return point;
}

std::vector<std::vector<NodeId>> Sets::nodes_of(const Set& set) const {
  std::vector<std::vector<NodeId>> nodes(levels() + 1);
  if (!set.empty()) nodes.back() = {set.node()};
  for (Level level = levels(); level > 0; --level) {
    std::vector<NodeId>& below = nodes[level - 1];
    work_.spend(nodes[level].size());
    for (const NodeId node : nodes[level])
      std::ranges::copy_if(children(node), std::back_inserter(below), [](NodeId each) { return each != 0; });
    std::ranges::sort(below);
    below.erase(std::unique(below.begin(), below.end()), below.end());
  }
  return nodes;
}

void Sets::mark(NodeId node) {
  if (!nodes_.mark(node)) return;
  for (const NodeId child : children(node)) mark(child);
}

void Sets::collect_garbage() {
  for (const NodeId node : frames_) mark(node);
  for (const Set* set = held_; set != nullptr; set = set->next_) mark(set->node_);
  for (Cache& cache : caches_) cache.sweep(nodes_);
  nodes_.sweep();
  collect_at_ = std::max(collect_at_, 2 * nodes_.size());
}

}  // namespace unwedge::symbolic
