#pragma once

// Which level of a diagram holds each variable. Neighbouring small variables share one: an operation then
// visits fewer nodes, and each visit is a miss of the processor's cache.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/symbolic/diagrams/sets.h"
#include "system/interpreter.h"
#include "system/possible_values.h"

namespace unwedge::symbolic {

/// The values that a diagram can give a variable.
struct Domain {
  std::vector<Value> values;  ///< In rising order.
  bool is_open = false;       ///< A step may turn out to give it others.

  std::optional<std::uint32_t> index_of(Value value) const;
};

using Domains = Table<VariableId, Domain>;

/// What the analysis allows, or only the values at the start where that is too many to list.
Domains first_domains(const System& system, const PossibleValues& possible, std::span<const State> starts);

class Levels {
 public:
  enum class Sharing { None, Neighbours };

  /// `order` lists, from the bottom up, every variable that has several values. Throws LimitReached if
  /// diagrams cannot hold them.
  Levels(Domains domains, std::span<const VariableId> order, Sharing sharing);

  const Domains& domains() const { return domains_; }
  const LevelSizes& sizes() const { return sizes_; }
  /// 0 for a variable with one value.
  Level level_of(VariableId variable) const { return digits_[variable].level; }
  const std::vector<VariableId>& variables_at(Level level) const { return variables_[level]; }

  /// A level's value has a digit for each of its variables: the index in that one's domain.
  std::uint32_t stride_of(VariableId variable) const { return digits_[variable].stride; }
  std::uint32_t index_in(VariableId variable, std::size_t level_value) const {
    return static_cast<std::uint32_t>(level_value / stride_of(variable) % domains_[variable].values.size());
  }
  Value value_in(VariableId variable, std::size_t level_value) const {
    return domains_[variable].values[index_in(variable, level_value)];
  }

  State state_of(const Point& point) const;
  /// Nothing if a value is outside its domain.
  std::optional<Point> point_of(const State& state) const;

 private:
  struct Digit {
    Level level = 0;
    std::uint32_t stride = 1;
  };

  Domains domains_;
  Table<VariableId, Digit> digits_;
  LevelSizes sizes_;
  std::vector<std::vector<VariableId>> variables_;
};

}  // namespace unwedge::symbolic
