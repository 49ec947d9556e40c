#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "base/id.h"

namespace unwedge {

using ExprId = Id<struct ExprTag>;
using VariableId = Id<struct VariableTag>;
using DefinitionId = Id<struct DefinitionTag>;

/// Every value is an integer: false is 0 and true is 1, and enum members count from 0.
using Value = std::int64_t;

/// Both bounds are included.
struct Range {
  Value low = 0;
  Value high = 0;

  bool contains(Value value) const { return low <= value && value <= high; }
  bool contains(Range other) const { return low <= other.low && other.high <= high; }
  friend bool operator==(Range, Range) = default;
};

/// Operands are evaluated from left to right. And, Or, IfElse and Select skip those that they do not need.
enum class Op : std::uint8_t {
  Constant,   ///< `value`
  Variable,   ///< `value` is the variable's index
  Named,      ///< The one operand, under a `def`'s name; `value` is the definition's index
  Not,        ///< One operand
  And,        ///< Any number of operands, so `all` stays whole
  Or,         ///< Any number of operands, so `exists` stays whole
  Count,      ///< How many operands are true
  Equal,      ///< This and the next seven have two operands
  Less,       ///<
  LessEqual,  ///<
  Add,        ///<
  Subtract,   ///<
  Multiply,   ///<
  Divide,     ///< Truncates; fails on a zero divisor
  Remainder,  ///< Has the dividend's sign; fails on a zero divisor
  IfElse,     ///< Condition, value if true, value if false
  Select,     ///< An index, then the choices for 0, 1, ...; fails if the index names none of them
};

struct Expr {
  Op op = Op::Constant;
  Value value = 0;
  std::vector<ExprId> operands;
  Range range;            ///< Holds every value that the expression can have.
  bool can_fail = false;  ///< Whether evaluating it might divide by zero or select nothing.
  std::uint32_t depth = 1;

  VariableId variable() const { return VariableId(static_cast<std::size_t>(value)); }
  DefinitionId definition() const { return DefinitionId(static_cast<std::size_t>(value)); }
};

/// Thrown for arithmetic whose range does not fit in 62 bits, so no engine ever meets an overflow.
class RangeOverflow : public std::overflow_error {
 public:
  RangeOverflow() : std::overflow_error("arithmetic beyond 62 bits") {}
};

/// The expressions of one system. Equal expressions share an id, an operand's id is lower than its user's,
/// and whatever constants decide is folded away, as in `x || true`.
class Expressions {
 public:
  const Expr& operator[](ExprId id) const { return nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }
  std::optional<Value> constant_value(ExprId id) const;

  ExprId constant(Value value);
  ExprId variable(VariableId variable, Range range);
  ExprId named(DefinitionId definition, ExprId body);
  ExprId negation(ExprId operand);
  ExprId all(const std::vector<ExprId>& operands) { return junction(Op::And, operands); }
  ExprId any(const std::vector<ExprId>& operands) { return junction(Op::Or, operands); }
  ExprId count(const std::vector<ExprId>& operands);
  /// For Equal to Remainder. A division by a constant zero stays, and fails if it is ever evaluated.
  ExprId binary(Op op, ExprId left, ExprId right);
  ExprId if_else(ExprId condition, ExprId if_true, ExprId if_false);
  ExprId select(ExprId index, const std::vector<ExprId>& choices);
  /// Whichever of the above builds that operator, for Not to Select.
  ExprId apply(Op op, const std::vector<ExprId>& operands);

  /// The variables that the expressions mention, sorted.
  std::vector<VariableId> variables_in(std::vector<ExprId> roots) const;

 private:
  ExprId junction(Op op, const std::vector<ExprId>& operands);
  ExprId intern(Expr expr);

  Table<ExprId, Expr> nodes_;
  std::unordered_multimap<std::size_t, ExprId> by_hash_;
};

/// Applies Equal to Remainder. There is no result for a zero divisor.
std::optional<Value> apply_binary(Op op, Value left, Value right);

}  // namespace unwedge
