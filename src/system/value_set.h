#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "system/expression.h"

namespace unwedge {

/// A set of values, as its bounds and its members' remainders by 64. It is exact while the bounds are less
/// than 64 apart, and otherwise holds more than was put in.
struct ValueSet {
  Range bounds{1, 0};
  std::uint64_t remainders = 0;

  static std::uint64_t bit(Value value) { return std::uint64_t{1} << (value & 63); }
  static ValueSet only(Value value) { return {{value, value}, bit(value)}; }
  static ValueSet all(Range range) {
    const Value width = range.high - range.low;
    const std::uint64_t ones = width >= 63 ? ~std::uint64_t{0} : bit(width + 1) - 1;
    return {range, std::rotl(ones, static_cast<int>(range.low & 63))};
  }
  static ValueSet truths(bool can_be_false, bool can_be_true) {
    return (can_be_false ? only(0) : ValueSet{}).with(can_be_true ? only(1) : ValueSet{});
  }

  bool empty() const { return remainders == 0; }
  bool is_exact() const { return bounds.high - bounds.low < 64; }
  bool is_single() const { return bounds.low == bounds.high; }
  bool has(Value value) const { return bounds.contains(value) && (remainders & bit(value)) != 0; }

  ValueSet with(const ValueSet& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {{std::min(bounds.low, other.bounds.low), std::max(bounds.high, other.bounds.high)},
            remainders | other.remainders};
  }
  ValueSet among(const ValueSet& other) const {
    const Range shared{std::max(bounds.low, other.bounds.low), std::min(bounds.high, other.bounds.high)};
    if (shared.low > shared.high) return {};
    const std::uint64_t both = remainders & other.remainders & all(shared).remainders;
    return both == 0 ? ValueSet{} : ValueSet{shared, both};
  }

  friend bool operator==(const ValueSet&, const ValueSet&) = default;
};

using VariableValues = Table<VariableId, ValueSet>;

/// At least the values that the expression can have, given those of the variables and, in `known`, those of
/// its operands. To fail is no value, so the set may be empty.
ValueSet possible_values(const Expr& expr, const VariableValues& variables,
                         const Table<ExprId, ValueSet>& known);

}  // namespace unwedge
