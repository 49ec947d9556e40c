#include "engines/symbolic/diagrams/functions.h"

#include <algorithm>
#include <unordered_set>

namespace unwedge::symbolic {
namespace {

/// Tags beside those of Op.
constexpr std::uint32_t kHasValue = 255;

}  // namespace

Functions::Functions(LevelSizes sizes, Work& work)
    : sizes_(std::move(sizes)),
      work_(work),
      nodes_(work.budget()),
      applied_(work.budget()),
      chosen_(work.budget()),
      added_(work.budget()) {}

Function Functions::constant(Value value) {
  if (value == 0 || value == 1) return Function(static_cast<std::size_t>(value));
  const auto bits = static_cast<std::uint64_t>(value);
  return Function(
      nodes_.intern(0, std::array{static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)}));
}

Value Functions::value_of(Function terminal) const {
  if (terminal <= kTrue) return terminal.index;
  const auto words = nodes_.words(terminal.index);
  return static_cast<Value>(std::uint64_t{words[1]} << 32 | words[0]);
}

template <class Child>
Function Functions::build(Level level, Child child) {
  std::vector<std::uint32_t> children(sizes_[level]);
  work_.spend(1 + children.size() / 4);
  for (std::size_t index = 0; index < children.size(); ++index) children[index] = child(index).index;
  if (std::ranges::count(children, children[0]) == std::ssize(children)) return Function(children[0]);
  return Function(nodes_.intern(level, children));
}

Function Functions::of_level(Level level, const std::function<Value(std::size_t)>& result) {
  return build(level, [&](std::size_t index) { return constant(result(index)); });
}

template <class Combine>
Function Functions::combine(Cache::Key key, Cache& cache, Function left, Function right,
                            const Combine& values) {
  const Level top = std::max(level(left), level(right));
  if (top == 0) return constant(values(value_of(left), value_of(right)));
  key.first = left.index + 1;
  key.second = right.index;
  if (const auto known = cache.find(key)) return Function(*known);
  const Function result = build(top, [&](std::size_t index) {
    return combine(key, cache, cofactor(left, top, index), cofactor(right, top, index), values);
  });
  return Function(cache.add(key, result.index));
}

Function Functions::apply(Op op, Function left, Function right) {
  return combine({.tag = static_cast<std::uint32_t>(op)}, applied_, left, right, [op](Value a, Value b) {
    return a == kFailure || b == kFailure ? kFailure : apply_binary(op, a, b).value_or(kFailure);
  });
}

Function Functions::add_up_to(Value most, Function left, Function right) {
  return combine({.tag = constant(most).index}, added_, left, right, [most](Value a, Value b) {
    return a == kFailure || b == kFailure ? kFailure : std::min(most, a + b);
  });
}

Function Functions::has_value(Function function, Value value) {
  return combine({.tag = kHasValue}, applied_, function, constant(value),
                 [](Value a, Value b) -> Value { return a == b ? 1 : 0; });
}

bool Functions::can_fail(Function function) {
  return has_value(function, kFailure) != kFalse;
}

Function Functions::if_else(Function condition, Function if_true, Function if_false) {
  if (level(condition) == 0) {
    if (condition == kFalse) return if_false;
    return value_of(condition) == kFailure ? condition : if_true;
  }
  if (if_true == if_false && !can_fail(condition)) return if_true;
  if (if_true == kTrue && if_false == kFalse) return condition;
  const Cache::Key key{condition.index, if_true.index, if_false.index};
  if (const auto known = chosen_.find(key)) return Function(*known);
  const Level top = std::max({level(condition), level(if_true), level(if_false)});
  const Function result = build(top, [&](std::size_t index) {
    return if_else(cofactor(condition, top, index), cofactor(if_true, top, index),
                   cofactor(if_false, top, index));
  });
  return Function(chosen_.add(key, result.index));
}

Function Functions::map(Function function, const std::function<Value(Value)>& change) {
  std::unordered_map<Function, Function> known;
  return map(function, change, known);
}

Function Functions::map(Function function, const std::function<Value(Value)>& change,
                        std::unordered_map<Function, Function>& known) {
  const Level top = level(function);
  if (top == 0) return constant(change(value_of(function)));
  if (const auto found = known.find(function); found != known.end()) return found->second;
  const Function result =
      build(top, [&](std::size_t index) { return map(cofactor(function, top, index), change, known); });
  return known[function] = result;
}

Function Functions::exists(Function condition, const std::vector<bool>& kept,
                           std::unordered_map<Function, Function>& known) {
  const Level top = level(condition);
  if (top == 0) return condition;
  if (const auto found = known.find(condition); found != known.end()) return found->second;
  const auto child = [&](std::size_t index) { return exists(cofactor(condition, top, index), kept, known); };
  Function result = kept[top] ? build(top, child) : kFalse;
  work_.spend();
  for (std::size_t index = 0; !kept[top] && index < sizes_[top] && result != kTrue; ++index)
    result = either(result, child(index));
  return known[condition] = result;
}

Value Functions::value_at(Function function, std::span<const std::uint32_t> point) const {
  while (level(function) > 0) function = cofactor(function, level(function), point[level(function)]);
  return value_of(function);
}

std::vector<Function> Functions::nodes_of(Function function) const {
  std::vector<Function> found{function};
  if (level(function) == 0) return found;
  std::unordered_set<NodeId> seen;
  for (std::size_t at = 0; at < found.size(); ++at) {
    if (level(found[at]) == 0) continue;
    work_.spend();
    for (const NodeId child : nodes_.words(found[at].index)) {
      if (seen.insert(child).second) found.emplace_back(child);
    }
  }
  return found;
}

std::set<Value> Functions::values(Function function) const {
  std::set<Value> found;
  for (const Function node : nodes_of(function)) {
    if (level(node) == 0) found.insert(value_of(node));
  }
  return found;
}

std::set<Level> Functions::levels_in(Function function) const {
  std::set<Level> found;
  for (const Function node : nodes_of(function)) found.insert(level(node));
  found.erase(0);
  return found;
}

}  // namespace unwedge::symbolic
