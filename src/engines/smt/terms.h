#pragma once

// Expressions and steps as Z3 terms, written from interpreter.h alone. A value that can only be 0 or 1 is a
// Boolean. Any other is a signed bit-vector wide enough for its range, so no arithmetic wraps.

#include <z3++.h>

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "system/interpreter.h"

namespace unwedge::smt {

using Formulas = std::vector<z3::expr>;
/// A term for each variable, by its index.
using Terms = std::vector<z3::expr>;
using Changes = std::map<VariableId, z3::expr>;

z3::expr conjunction(z3::context& context, const Formulas& parts);
z3::expr disjunction(z3::context& context, const Formulas& parts);
z3::expr negated(const z3::expr& formula);

z3::sort sort_for(z3::context& context, Range range);
z3::expr term_for(z3::context& context, Value value, Range range);
z3::expr is_at_most(const z3::expr& left, const z3::expr& right);
z3::expr is_within(const z3::expr& term, Range range);

/// Reads expressions in one state, which is `state` with `changes` on top. Both must outlive it unchanged.
class ExpressionEncoder {
 public:
  ExpressionEncoder(z3::context& context, const Expressions& expressions, const Terms& state,
                    const Changes* changes = nullptr)
      : context_(context), expressions_(expressions), state_(state), changes_(changes) {}

  const z3::expr& variable(VariableId id) const;
  /// It means nothing where the expression fails.
  z3::expr value(ExprId id);
  /// Whether the interpreter would throw.
  z3::expr fails(ExprId id);
  /// True, and without failing.
  z3::expr holds(ExprId id);

 private:
  z3::expr compute(const Expr& expr);
  z3::expr arithmetic(const Expr& expr);
  z3::expr count(const std::vector<ExprId>& operands, std::size_t begin, std::size_t end);
  std::optional<z3::expr> compare_count(const Expr& expr);
  Formulas tally(const std::vector<ExprId>& operands, std::size_t begin, std::size_t end, std::size_t most);
  z3::expr compute_failure(const Expr& expr);

  z3::context& context_;
  const Expressions& expressions_;
  const Terms& state_;
  const Changes* changes_;
  std::unordered_map<ExprId, z3::expr> values_;
  std::unordered_map<ExprId, z3::expr> failures_;
};

/// One step, from one state.
struct StepFormula {
  z3::expr enabled;  ///< Its guard holds, and nothing fails.
  z3::expr fails;
  Changes changes;
};

/// `before` reads `state`, and may be shared by all the steps from there.
StepFormula move_of(z3::context& context, const System& system, const Step& step, const Terms& state,
                    ExpressionEncoder& before);

}  // namespace unwedge::smt
