#include "engines/smt/terms.h"

#include <algorithm>
#include <bit>

#include "engines/tuning.h"

namespace unwedge::smt {
namespace {

constexpr Range kTruth{0, 1};

unsigned width_for(Range range) {
  const auto magnitude = [](Value value) { return static_cast<std::uint64_t>(value < 0 ? ~value : value); };
  return std::max(2U,
                  1 + static_cast<unsigned>(std::bit_width(magnitude(range.low) | magnitude(range.high))));
}

unsigned width_of(const z3::expr& term) {
  return term.is_bool() ? 2 : term.get_sort().bv_size();
}

z3::expr resized(const z3::expr& term, unsigned width) {
  z3::context& context = term.ctx();
  if (term.is_true() || term.is_false()) return context.bv_val(term.is_true() ? 1 : 0, width);
  if (term.is_bool()) return z3::ite(term, context.bv_val(1, width), context.bv_val(0, width));
  const unsigned has = width_of(term);
  if (has == width) return term;
  if (!term.is_numeral()) return has < width ? z3::sext(term, width - has) : term.extract(width - 1, 0);
  const unsigned spare = 64 - has;
  return context.bv_val(static_cast<std::int64_t>(term.get_numeral_uint64() << spare) >> spare, width);
}

z3::expr as_truth(const z3::expr& term) {
  if (term.is_numeral()) return term.ctx().bool_val(term.get_numeral_uint64() != 0);
  return term.is_bool() ? term : term != term.ctx().bv_val(0, width_of(term));
}

z3::expr fitted(const z3::expr& term, Range range) {
  return kTruth.contains(range) ? as_truth(term) : resized(term, width_for(range));
}

z3::expr is_equal(const z3::expr& left, const z3::expr& right) {
  if (left.is_bool() && right.is_bool()) return left == right;
  const unsigned width = std::max(width_of(left), width_of(right));
  if (left.is_numeral() && right.is_numeral())
    return left.ctx().bool_val(z3::eq(resized(left, width), resized(right, width)));
  return resized(left, width) == resized(right, width);
}

z3::expr number(z3::context& context, Value value) {
  return term_for(context, value, {value, value});
}

z3::expr junction_of(z3::context& context, const Formulas& parts, bool is_and) {
  z3::expr_vector kept(context);
  for (const z3::expr& part : parts) {
    if (is_and ? part.is_false() : part.is_true()) return part;
    if (!(is_and ? part.is_true() : part.is_false())) kept.push_back(part);
  }
  if (kept.empty()) return context.bool_val(is_and);
  if (kept.size() == 1) return kept[0];
  return is_and ? z3::mk_and(kept) : z3::mk_or(kept);
}

z3::expr both(const z3::expr& left, const z3::expr& right) {
  return conjunction(left.ctx(), {left, right});
}

z3::expr chosen(const z3::expr& condition, const z3::expr& if_true, const z3::expr& if_false) {
  return condition.is_true() ? if_true : z3::ite(condition, if_true, if_false);
}

/// Runs effects on terms. Both branches of an `if` run, each under its condition.
struct EffectRun {
  z3::context& context;
  const System& system;
  const Terms& state;
  Formulas& failures;
  Changes changes;
  std::map<VariableId, Formulas> assigned_when;

  void run(const std::vector<Effect>& effects, const z3::expr& reached) {
    for (const Effect& effect : effects) {
      ExpressionEncoder reader(context, system.expressions, state, &changes);
      const z3::expr value = reader.value(effect.expr);
      failures.push_back(both(reached, reader.fails(effect.expr)));
      if (!effect.target) {
        run(effect.if_true, both(reached, as_truth(value)));
        run(effect.if_false, both(reached, !as_truth(value)));
        continue;
      }
      const Range range = system.variables[*effect.target].range;
      if (!range.contains(system.expressions[effect.expr].range))
        failures.push_back(both(reached, !is_within(value, range)));
      changes.insert_or_assign(*effect.target,
                               chosen(reached, fitted(value, range), reader.variable(*effect.target)));
      assigned_when[*effect.target].push_back(reached);
    }
  }
};

}  // namespace

z3::expr conjunction(z3::context& context, const Formulas& parts) {
  return junction_of(context, parts, true);
}

z3::expr disjunction(z3::context& context, const Formulas& parts) {
  return junction_of(context, parts, false);
}

z3::expr negated(const z3::expr& formula) {
  if (formula.is_true() || formula.is_false()) return formula.ctx().bool_val(formula.is_false());
  return formula.is_not() ? formula.arg(0) : !formula;
}

z3::sort sort_for(z3::context& context, Range range) {
  return kTruth.contains(range) ? context.bool_sort() : context.bv_sort(width_for(range));
}

z3::expr term_for(z3::context& context, Value value, Range range) {
  return kTruth.contains(range) ? context.bool_val(value != 0) : context.bv_val(value, width_for(range));
}

z3::expr is_at_most(const z3::expr& left, const z3::expr& right) {
  if (left.is_bool() && right.is_bool()) return disjunction(left.ctx(), {negated(left), right});
  const unsigned width = std::max(width_of(left), width_of(right));
  return resized(left, width) <= resized(right, width);
}

z3::expr is_within(const z3::expr& term, Range range) {
  z3::context& context = term.ctx();
  if (term.is_bool() && range.contains(kTruth)) return context.bool_val(true);
  return is_at_most(number(context, range.low), term) && is_at_most(term, number(context, range.high));
}

const z3::expr& ExpressionEncoder::variable(VariableId id) const {
  if (changes_ != nullptr) {
    if (const auto changed = changes_->find(id); changed != changes_->end()) return changed->second;
  }
  return state_[id.index];
}

z3::expr ExpressionEncoder::value(ExprId id) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  const Expr& expr = expressions_[id];
  return values_.emplace(id, fitted(compute(expr), expr.range)).first->second;
}

z3::expr ExpressionEncoder::fails(ExprId id) {
  if (!expressions_[id].can_fail) return context_.bool_val(false);
  if (const auto known = failures_.find(id); known != failures_.end()) return known->second;
  return failures_.emplace(id, compute_failure(expressions_[id])).first->second;
}

z3::expr ExpressionEncoder::holds(ExprId id) {
  return expressions_[id].can_fail ? as_truth(value(id)) && !fails(id) : as_truth(value(id));
}

z3::expr ExpressionEncoder::compute(const Expr& expr) {
  const auto& operands = expr.operands;
  const auto choice = [&](std::size_t index) { return fitted(value(operands[index]), expr.range); };
  switch (expr.op) {
    case Op::Constant:
      return number(context_, expr.value);
    case Op::Variable:
      return variable(expr.variable());
    case Op::Named:
      return value(operands[0]);
    case Op::Not:
      return negated(as_truth(value(operands[0])));
    case Op::And:
    case Op::Or: {
      Formulas parts;
      parts.reserve(operands.size());
      for (const ExprId operand : operands) parts.push_back(as_truth(value(operand)));
      return junction_of(context_, parts, expr.op == Op::And);
    }
    case Op::Count:
      return count(operands, 0, operands.size());
    case Op::IfElse: {
      const z3::expr condition = as_truth(value(operands[0]));
      const z3::expr if_true = choice(1);
      return z3::ite(condition, if_true, choice(2));
    }
    case Op::Select: {
      const z3::expr index = value(operands[0]);
      z3::expr result = term_for(context_, expr.range.low, expr.range);
      for (std::size_t at = operands.size() - 1; at > 0; --at) {
        const z3::expr is_named = is_equal(index, number(context_, Value(at) - 1));
        result = z3::ite(is_named, choice(at), result);
      }
      return result;
    }
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
      break;
  }
  return arithmetic(expr);
}

/// Item k says that at least k of these operands are true, up to `most`.
Formulas ExpressionEncoder::tally(const std::vector<ExprId>& operands, std::size_t begin, std::size_t end,
                                  std::size_t most) {
  if (end - begin == 1) return {context_.bool_val(true), as_truth(value(operands[begin]))};
  const Formulas left = tally(operands, begin, (begin + end) / 2, most);
  const Formulas right = tally(operands, (begin + end) / 2, end, most);
  Formulas at_least;
  for (std::size_t sum = 0; sum <= std::min(most, end - begin); ++sum) {
    Formulas ways;
    for (std::size_t part = 0; part <= sum && part < left.size(); ++part) {
      if (sum - part < right.size()) ways.push_back(both(left[part], right[sum - part]));
    }
    at_least.push_back(disjunction(context_, ways));
  }
  return at_least;
}

/// A count that is compared with a small constant, as budgets are, is far easier to reason about in unary.
std::optional<z3::expr> ExpressionEncoder::compare_count(const Expr& expr) {
  if (expr.op != Op::Equal && expr.op != Op::Less && expr.op != Op::LessEqual) return std::nullopt;
  const bool is_first = !expressions_.constant_value(expr.operands[0]);
  const std::optional<Value> bound = expressions_.constant_value(expr.operands[is_first ? 1 : 0]);
  const Expr* counted = &expressions_[expr.operands[is_first ? 0 : 1]];
  while (counted->op == Op::Named) counted = &expressions_[counted->operands[0]];
  if (!bound || *bound < 0 || *bound > tuning::kLargestUnaryBound || counted->op != Op::Count ||
      counted->operands.empty())
    return std::nullopt;
  Formulas at_least = tally(counted->operands, 0, counted->operands.size(), *bound + 1);
  at_least.resize(*bound + 2, context_.bool_val(false));
  const z3::expr& reaches = at_least[*bound];
  const z3::expr& exceeds = at_least[*bound + 1];
  if (expr.op == Op::Equal) return reaches && !exceeds;
  if (expr.op == Op::Less) return is_first ? !reaches : exceeds;
  return is_first ? !exceeds : reaches;
}

z3::expr ExpressionEncoder::arithmetic(const Expr& expr) {
  if (const std::optional<z3::expr> comparison = compare_count(expr)) return *comparison;
  const z3::expr first = value(expr.operands[0]);
  const z3::expr second = value(expr.operands[1]);
  if (expr.op == Op::Equal) return is_equal(first, second);
  if (expr.op == Op::LessEqual) return is_at_most(first, second);
  if (expr.op == Op::Less) return !is_at_most(second, first);
  const unsigned width = std::max({width_of(first), width_of(second), width_for(expr.range)});
  const z3::expr left = resized(first, width);
  const z3::expr right = resized(second, width);
  if (expr.op == Op::Add) return left + right;
  if (expr.op == Op::Subtract) return left - right;
  if (expr.op == Op::Multiply) return left * right;
  return expr.op == Op::Divide ? left / right : z3::srem(left, right);
}

z3::expr ExpressionEncoder::count(const std::vector<ExprId>& operands, std::size_t begin, std::size_t end) {
  if (begin == end) return context_.bool_val(false);
  if (end - begin == 1) return as_truth(value(operands[begin]));
  const unsigned width = width_for({0, Value(end - begin)});
  const z3::expr left = resized(count(operands, begin, (begin + end) / 2), width);
  return left + resized(count(operands, (begin + end) / 2, end), width);
}

z3::expr ExpressionEncoder::compute_failure(const Expr& expr) {
  const auto& operands = expr.operands;
  Formulas ways;
  if (expr.op == Op::And || expr.op == Op::Or) {
    z3::expr reached = context_.bool_val(true);
    for (const ExprId operand : operands) {
      ways.push_back(both(reached, fails(operand)));
      const z3::expr is_true = as_truth(value(operand));
      reached = both(reached, expr.op == Op::And ? is_true : !is_true);
    }
  } else if (expr.op == Op::IfElse) {
    const z3::expr condition = as_truth(value(operands[0]));
    ways = {fails(operands[0]), both(condition, fails(operands[1])), both(!condition, fails(operands[2]))};
  } else if (expr.op == Op::Select) {
    const z3::expr index = value(operands[0]);
    ways = {fails(operands[0]), !is_within(index, {0, std::ssize(operands) - 2})};
    for (std::size_t at = 1; at < operands.size(); ++at) {
      const z3::expr is_named = is_equal(index, number(context_, Value(at) - 1));
      ways.push_back(both(is_named, fails(operands[at])));
    }
  } else {
    for (const ExprId operand : operands) ways.push_back(fails(operand));
    if (expr.op == Op::Divide || expr.op == Op::Remainder) ways.push_back(!as_truth(value(operands[1])));
  }
  return disjunction(context_, ways);
}

StepFormula move_of(z3::context& context, const System& system, const Step& step, const Terms& state,
                    ExpressionEncoder& before) {
  Formulas failures;
  z3::expr guard = context.bool_val(true);
  for (const Conjunct& conjunct : step.guard) {
    failures.push_back(both(guard, before.fails(conjunct.condition)));
    guard = both(guard, as_truth(before.value(conjunct.condition)));
  }

  Formulas later;
  EffectRun own{context, system, state, later};
  own.run(step.effects, context.bool_val(true));
  Changes changes = own.changes;
  const auto latest = [&](VariableId id) {
    return ExpressionEncoder(context, system.expressions, state, &changes).variable(id);
  };
  for (const auto& effects : step.reactions) {
    EffectRun reaction{context, system, state, later, own.changes};
    reaction.run(effects, context.bool_val(true));
    for (const auto& [id, when] : reaction.assigned_when)
      changes.insert_or_assign(id, chosen(disjunction(context, when), reaction.changes.at(id), latest(id)));
  }
  for (const Wakeup& wakeup : step.wakeups) {
    ExpressionEncoder after(context, system.expressions, state, &changes);
    later.push_back(before.fails(wakeup.watched));
    later.push_back(after.fails(wakeup.watched));
    const z3::expr was = before.value(wakeup.watched);
    const z3::expr differs = was != after.value(wakeup.watched);
    changes.insert_or_assign(wakeup.queued, differs || latest(wakeup.queued));
  }

  failures.push_back(both(guard, disjunction(context, later)));
  const z3::expr fails = disjunction(context, failures);
  return {fails.is_false() ? guard : guard && !fails, fails, std::move(changes)};
}

}  // namespace unwedge::smt
