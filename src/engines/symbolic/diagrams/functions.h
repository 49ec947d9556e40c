#pragma once

// Functions from states to integers, as multi-terminal decision diagrams. A node has a child for each value
// of its level, and a level that makes no difference is left out. So a function's size depends only on the
// variables that it reads.

#include <cstdint>
#include <functional>
#include <limits>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "engines/symbolic/diagrams/cache.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/work.h"
#include "system/expression.h"

namespace unwedge::symbolic {

using Function = Id<struct FunctionTag>;

/// For each level, how many values it has. They count from 0. Level 0 has none.
using LevelSizes = std::vector<std::uint32_t>;

class Functions {
 public:
  static constexpr Function kFalse{0};
  static constexpr Function kTrue{1};
  /// The value where the interpreter would throw. It spreads as an error does there.
  static constexpr Value kFailure = std::numeric_limits<Value>::min();

  Functions(LevelSizes sizes, Work& work);

  Function constant(Value value);
  /// The function of one level that gives `result` of its value.
  Function of_level(Level level, const std::function<Value(std::size_t)>& result);
  /// For Equal to Remainder.
  Function apply(Op op, Function left, Function right);
  /// The sum, or `most` where that is less.
  Function add_up_to(Value most, Function left, Function right);
  /// The condition is false, true or kFailure everywhere.
  Function if_else(Function condition, Function if_true, Function if_false);
  Function both(Function left, Function right) { return if_else(left, right, kFalse); }
  Function either(Function left, Function right) { return if_else(left, kTrue, right); }
  Function negation(Function condition) { return if_else(condition, kFalse, kTrue); }
  /// Whether the function has this value, which may be kFailure. The result never fails.
  Function has_value(Function function, Value value);
  /// The function with `change` applied to each of its values, kFailure included.
  Function map(Function function, const std::function<Value(Value)>& change);

  /// Whether the condition, which never fails, holds for some value of each level that is not `kept`.
  /// `known` may serve for as long as `kept` is the same.
  Function exists(Function condition, const std::vector<bool>& kept,
                  std::unordered_map<Function, Function>& known);

  /// `point` has the value of each level.
  Value value_at(Function function, std::span<const std::uint32_t> point) const;
  std::set<Value> values(Function function) const;
  std::set<Level> levels_in(Function function) const;
  Level level(Function function) const { return nodes_.level(function.index); }
  /// What is left where `level`, which is not below the function's, has the value `index`.
  Function cofactor(Function function, Level level, std::size_t index) const {
    return this->level(function) == level ? Function(nodes_.words(function.index)[index]) : function;
  }
  const LevelSizes& sizes() const { return sizes_; }

 private:
  std::vector<Function> nodes_of(Function function) const;
  bool can_fail(Function function);
  Value value_of(Function terminal) const;
  template <class Child>
  Function build(Level level, Child child);
  template <class Combine>
  Function combine(Cache::Key key, Cache& cache, Function left, Function right, const Combine& values);
  Function map(Function function, const std::function<Value(Value)>& change,
               std::unordered_map<Function, Function>& known);

  LevelSizes sizes_;
  Work& work_;
  NodeTable nodes_;
  Cache applied_;
  Cache chosen_;
  Cache added_;
};

}  // namespace unwedge::symbolic
