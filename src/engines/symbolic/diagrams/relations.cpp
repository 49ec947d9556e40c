#include "engines/symbolic/diagrams/relations.h"

#include <algorithm>

namespace unwedge::symbolic {
namespace {

enum RelationTag : std::uint32_t { kUnion, kInverse, kCondition };

}  // namespace

Relations::Relations(Functions& functions, Work& work)
    : functions_(functions), work_(work), nodes_(work.budget()), cache_(work.budget()) {}

Relation Relations::of(Function condition, const std::map<Level, Function>& writes) {
  std::map<Remainder, Relation> known;
  return build({condition, {writes.begin(), writes.end()}}, known);
}

Relation Relations::build(const Remainder& remainder, std::map<Remainder, Relation>& known) {
  const auto& [condition, writes] = remainder;
  if (condition == Functions::kFalse) return kNever;
  Level top = functions_.level(condition);
  for (const auto& [written, value] : writes) top = std::max({top, written, functions_.level(value)});
  if (top == 0) return kIdentity;
  // What is only a condition is shared by many steps.
  const Cache::Key key{condition.index, 0, kCondition};
  if (const auto cached = writes.empty() ? cache_.find(key) : std::nullopt) return Relation(*cached);
  if (const auto found = known.find(remainder); found != known.end()) return found->second;

  const std::uint32_t size = functions_.sizes()[top];
  work_.spend(1 + size * (1 + writes.size()) / 8);
  std::vector<Arc> arcs;
  for (std::uint32_t from = 0; from < size; ++from) {
    const Function allowed = functions_.cofactor(condition, top, from);
    if (allowed == Functions::kFalse) continue;
    Remainder rest{allowed, writes};
    for (auto& [written, value] : rest.second) value = functions_.cofactor(value, top, from);
    if (writes.empty() || writes.back().first != top) {
      arcs.push_back({from, from, build(rest, known)});
      continue;
    }
    // The new value may depend on levels below, so each is guessed here and tested there.
    const Function written = rest.second.back().second;
    rest.second.pop_back();
    for (const Value value : functions_.values(written)) {
      if (value < 0 || value >= size) continue;
      rest.first = functions_.level(written) == 0
                       ? allowed
                       : functions_.both(functions_.has_value(written, value), allowed);
      arcs.push_back({from, static_cast<std::uint32_t>(value), build(rest, known)});
    }
  }
  const Relation result = make(top, std::move(arcs));
  return writes.empty() ? Relation(cache_.add(key, result.index)) : known[remainder] = result;
}

Relation Relations::make(Level level, std::vector<Arc> arcs) {
  std::erase_if(arcs, [](const Arc& arc) { return arc.below == kNever; });
  if (arcs.empty()) return kNever;
  work_.spend(1 + arcs.size() / 4);
  std::ranges::sort(arcs);
  std::vector<std::uint32_t> words;
  for (const Arc& arc : arcs) {
    const std::uint32_t ends = arc.from << 16 | arc.to;
    if (!words.empty() && words[words.size() - 2] == ends) {
      words.back() = unite(Relation(words.back()), arc.below).index;
    } else {
      words.insert(words.end(), {ends, arc.below.index});
    }
  }
  bool keeps_value = words.size() == std::size_t{2} * functions_.sizes()[level];
  for (std::uint32_t value = 0; keeps_value && value < words.size() / 2; ++value)
    keeps_value = words[std::size_t{2} * value] == (value << 16 | value) &&
                  words[std::size_t{2} * value + 1] == words[1];
  return Relation(keeps_value ? words[1] : nodes_.intern(level, words));
}

void Relations::append_arcs(Relation relation, Level level, std::vector<Arc>& arcs) const {
  if (this->level(relation) == level) {
    for (const Arc arc : this->arcs(relation)) arcs.push_back(arc);
    return;
  }
  for (std::uint32_t value = 0; value < functions_.sizes()[level]; ++value)
    arcs.push_back({value, value, relation});
}

Relation Relations::unite(Relation left, Relation right) {
  if (right < left) std::swap(left, right);
  if (left == kNever || left == right) return right;
  const Cache::Key key{left.index, right.index, kUnion};
  if (const auto known = cache_.find(key)) return Relation(*known);
  const Level top = std::max(level(left), level(right));
  std::vector<Arc> arcs;
  append_arcs(left, top, arcs);
  append_arcs(right, top, arcs);
  return Relation(cache_.add(key, make(top, std::move(arcs)).index));
}

Relation Relations::project(Relation relation, const std::vector<bool>& kept,
                            std::unordered_map<Relation, Relation>& known) {
  if (relation <= kIdentity) return relation;
  if (const auto found = known.find(relation); found != known.end()) return found->second;
  std::vector<Arc> projected;
  for (const Arc arc : arcs(relation))
    projected.push_back({arc.from, arc.to, project(arc.below, kept, known)});
  if (kept[level(relation)]) return known[relation] = make(level(relation), std::move(projected));
  work_.spend();
  Relation any = kNever;
  for (const Arc& arc : projected) any = unite(any, arc.below);
  return known[relation] = any;
}

Relation Relations::inverse(Relation relation) {
  if (relation <= kIdentity) return relation;
  const Cache::Key key{relation.index, 0, kInverse};
  if (const auto known = cache_.find(key)) return Relation(*known);
  std::vector<Arc> turned;
  for (const Arc arc : arcs(relation)) turned.push_back({arc.to, arc.from, inverse(arc.below)});
  return Relation(cache_.add(key, make(level(relation), std::move(turned)).index));
}

}  // namespace unwedge::symbolic
