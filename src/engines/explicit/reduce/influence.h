#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "system/interpreter.h"

namespace unwedge {

/// What one step needs and does, variable by variable.
struct Footprint {
  /// For small variables that the guard restricts, a bit for each value that it allows, from the lowest up.
  std::map<VariableId, std::uint64_t> allowed;
  /// The constants that it may write, or nothing if it writes other values too.
  std::map<VariableId, std::optional<std::set<Value>>> writes;
  std::vector<VariableId> effect_reads;
};

bool may_be_enabled_together(const Footprint& a, const Footprint& b);

struct Direction {
  bool may_rise = false;
  bool may_fall = false;
};

/// Which way a step can move an expression's value. Every doubt counts as "it can".
class Influence {
 public:
  using Memo = std::unordered_map<ExprId, Direction>;

  explicit Influence(const System& system);

  /// `atoms` are the parts of the step's guard, in order.
  Footprint footprint(const Step& step, std::span<const ExprId> atoms);
  /// For an expression that cannot fail. The memo is for one footprint.
  Direction direction(ExprId id, const Footprint& step, Memo& memo);

 private:
  /// The value of an expression about one small variable, for each of that variable's values.
  const std::vector<Value>& table(ExprId id);
  Direction direction_by_table(ExprId id, const Footprint& step);

  const System& system_;
  Table<ExprId, std::optional<VariableId>> small_variable_;  ///< If the expression mentions it and no other.
  std::unordered_map<ExprId, std::vector<Value>> tables_;
  State scratch_;
};

}  // namespace unwedge
