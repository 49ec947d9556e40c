#include "system/lower/evaluate.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/limits.h"
#include "system/lower/access.h"
#include "system/lower/choices.h"
#include "system/lower/names.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Form = syntax::Expr::Kind;
using Kind = Term::Kind;

void skip(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Term& like = boolean({})) {
  if (!draft.skipped.contains(&expr))
    draft.skipped.emplace(&expr, Draft::Skipped{&expr, draft.keep(scope), like});
}

void require_like(Draft& draft, const Term& term, const Term& like, Span span) {
  const bool fits = like.is_scalar()     ? term.kind == like.kind && term.enumeration == like.enumeration
                    : is_reference(like) ? is_reference(term)
                                         : sample_of(term).kind == sample_of(like).kind;
  if (!fits) fail_type(draft, span, is_reference(like) ? "an instance or none" : type_phrase(like), term);
}

/// Two expressions of one type. The one that can stand alone gives the other its type.
std::pair<Term, Term> evaluate_pair(Draft& draft, const syntax::Expr& left, const syntax::Expr& right,
                                    const Scope& scope, const Enumeration* wanted) {
  const auto is_value = [&](std::string_view name) { return look_up(draft, name, scope).is_value(); };
  if (names::need_of_context(left, is_value) > names::need_of_context(right, is_value)) {
    const Term second = evaluate(draft, right, scope, wanted);
    return {evaluate_like(draft, left, scope, second), second};
  }
  const Term first = evaluate(draft, left, scope, wanted);
  const Term second = evaluate(draft, right, scope, first.enumeration);
  if (left.kind == Form::Name && second.kind == Kind::Enumeration) {
    resolve(draft, left.name, scope, second.enumeration);  // Fails if the name could be a member too.
  }
  require_like(draft, second, first, right.span);
  return {first, second};
}

Term junction(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const Value decisive = expr.kind == Form::Or ? 1 : 0;
  std::vector<ExprId> operands;
  bool is_decided = false;
  for (const syntax::Expr& operand : expr.operands) {
    if (is_decided) {
      skip(draft, operand, scope);
      continue;
    }
    operands.push_back(condition_of(draft, operand, scope));
    is_decided = draft.pool().constant_value(operands.back()) == decisive;
  }
  return boolean(expr.kind == Form::Or ? draft.pool().any(operands) : draft.pool().all(operands));
}

Term conditional(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Enumeration* wanted) {
  const ExprId condition = condition_of(draft, expr.operands[0], scope);
  if (const auto value = draft.pool().constant_value(condition)) {
    const Term taken = evaluate(draft, expr.operands[*value != 0 ? 1 : 2], scope, wanted);
    skip(draft, expr.operands[*value != 0 ? 2 : 1], scope, taken);
    return taken;
  }
  const auto [if_true, if_false] = evaluate_pair(draft, expr.operands[1], expr.operands[2], scope, wanted);
  if (!if_true.is_scalar()) {
    return {
        .kind = Kind::Choice, .expr = condition, .list = make_list(draft, {if_false, if_true}, expr.span)};
  }
  if (if_true.kind == Kind::Duration || if_true.kind == Kind::String) {
    require_constant(draft, condition, expr.operands[0].span, "a choice of " + type_phrase(if_true));
  }
  return {if_true.kind, draft.pool().if_else(condition, if_true.expr, if_false.expr), if_true.enumeration};
}

Term membership(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const syntax::Expr& written = expr.operands[0];
  Term subject = evaluate(draft, written, scope);
  if (is_reference(subject)) {
    subject = collapse(draft, member_of(draft, subject, {"state", written.span}), written.span);
  }
  if (subject.kind != Kind::Enumeration)
    fail_type(draft, written.span, "an instance or an enum value", subject);
  std::vector<ExprId> matches;
  for (const syntax::Expr& alternative : expr.operands | std::views::drop(1)) {
    const ExprId member = evaluate_like(draft, alternative, scope, subject).expr;
    matches.push_back(draft.pool().binary(Op::Equal, subject.expr, member));
  }
  const ExprId matched = draft.pool().any(matches);
  return boolean(expr.kind == Form::Is ? matched : draft.pool().negation(matched));
}

Term equality(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const auto [left, right] = evaluate_pair(draft, expr.operands[0], expr.operands[1], scope, nullptr);
  if (!left.is_scalar() && !is_reference(left)) fail_type(draft, expr.operands[0].span, "a value", left);
  // The library compares a caller's copy with the live value, and most callers have no copy.
  if (left.is_scalar() && left.variable && left.expr == right.expr &&
      draft.program.sources->is_built_in(expr.span.file))
    return boolean(draft.pool().constant(expr.kind == Form::Equal ? 1 : 0));
  const ExprId same = left.is_scalar() ? draft.pool().binary(Op::Equal, left.expr, right.expr)
                                       : same_instance(draft, left, right, expr.span);
  return boolean(expr.kind == Form::Equal ? same : draft.pool().negation(same));
}

Term number(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const Term term = evaluate(draft, expr, scope);
  if (term.kind != Kind::Integer && term.kind != Kind::Duration) fail_type(draft, expr.span, "an int", term);
  return term;
}

Term ordering(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const Term first = number(draft, expr.operands[0], scope);
  ExprId left = first.expr;
  ExprId right = evaluate_like(draft, expr.operands[1], scope, first).expr;
  if (expr.kind == Form::Greater || expr.kind == Form::GreaterEqual) std::swap(left, right);
  const bool is_strict = expr.kind == Form::Less || expr.kind == Form::Greater;
  return boolean(draft.pool().binary(is_strict ? Op::Less : Op::LessEqual, left, right));
}

Term arithmetic(Draft& draft, const syntax::Expr& expr, const Scope& scope, Op op) {
  const Term left = number(draft, expr.operands[0], scope);
  // A duration adds to a duration, and is scaled by an int.
  const Term right = op == Op::Multiply && left.kind == Kind::Integer ? number(draft, expr.operands[1], scope)
                     : op == Op::Multiply || op == Op::Divide
                         ? evaluate_like(draft, expr.operands[1], scope, integer({}))
                         : evaluate_like(draft, expr.operands[1], scope, left);
  const ExprId result = draft.pool().binary(op, left.expr, right.expr);
  if (left.kind == Kind::Integer && right.kind == Kind::Integer) return integer(result);
  require_constant(draft, result, expr.span, "a duration");
  return {Kind::Duration, result};
}

Term list_literal(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Enumeration* wanted) {
  std::vector<Term> items;
  items.reserve(expr.operands.size());
  for (const syntax::Expr& item : expr.operands) {
    items.push_back(items.empty() ? evaluate(draft, item, scope, wanted)
                                  : evaluate_like(draft, item, scope, items[0]));
  }
  return list_term(draft, std::move(items), expr.span);
}

Term range_of_integers(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const Value low = constant_integer(draft, expr.operands[0], scope, "a range");
  const Value high = constant_integer(draft, expr.operands[1], scope, "a range");
  if (high - low >= static_cast<Value>(limits::kArraySize)) {
    draft.errors.refuse(expr.span, "elements in an array", limits::kArraySize);
  }
  std::vector<Term> items;
  for (Value value = low; value <= high; ++value) items.push_back(integer(draft.pool().constant(value)));
  return list_term(draft, std::move(items), expr.span);
}

Term dispatch(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Enumeration* wanted) {
  Expressions& pool = draft.pool();
  switch (expr.kind) {
    case Form::Boolean:
      return boolean(pool.constant(expr.value));
    case Form::Integer:
      return integer(pool.constant(expr.value));
    case Form::Duration:
      return {Kind::Duration, pool.constant(expr.value)};
    case Form::String:
      return string_term(draft, expr.name.text);
    case Form::Name:
      return resolve(draft, expr.name, scope, wanted);
    case Form::Group:
      return evaluate(draft, expr.operands[0], scope, wanted);
    case Form::Member:
    case Form::Index:
      return locate(draft, expr, scope);
    case Form::Call:
      return call(draft, expr, scope);
    case Form::List:
      return list_literal(draft, expr, scope, wanted);
    case Form::Range:
      return range_of_integers(draft, expr, scope);
    case Form::All:
    case Form::Exists:
    case Form::Count:
      return quantify(draft, expr, scope);
    case Form::Not:
      return boolean(pool.negation(condition_of(draft, expr.operands[0], scope)));
    case Form::Negate: {
      const Term operand = number(draft, expr.operands[0], scope);
      return {operand.kind, pool.binary(Op::Subtract, pool.constant(0), operand.expr)};
    }
    case Form::And:
    case Form::Or:
      return junction(draft, expr, scope);
    case Form::Is:
    case Form::IsNot:
      return membership(draft, expr, scope);
    case Form::Equal:
    case Form::NotEqual:
      return equality(draft, expr, scope);
    case Form::Less:
    case Form::LessEqual:
    case Form::Greater:
    case Form::GreaterEqual:
      return ordering(draft, expr, scope);
    case Form::Add:
      return arithmetic(draft, expr, scope, Op::Add);
    case Form::Subtract:
      return arithmetic(draft, expr, scope, Op::Subtract);
    case Form::Multiply:
      return arithmetic(draft, expr, scope, Op::Multiply);
    case Form::Divide:
      return arithmetic(draft, expr, scope, Op::Divide);
    case Form::Remainder:
      return arithmetic(draft, expr, scope, Op::Remainder);
    case Form::Conditional:
      return conditional(draft, expr, scope, wanted);
    case Form::Labelled:
    case Form::Repeat:
    case Form::Slice:
      break;
  }
  draft.errors.fail(expr.span, "type-mismatch", "expected a value, found an array's size");
}

/// Returns false once a conjunct is constantly false, since the rest are then never evaluated.
bool split(Draft& draft, const syntax::Expr& expr, const Scope& scope, Conjunct::Origin origin,
           std::vector<Conjunct>& guard) {
  const syntax::Expr* inner = &expr;
  while (inner->kind == Form::Group) inner = inner->operands.data();
  bool is_possible = true;
  if (inner->kind == Form::And) {
    for (const syntax::Expr& operand : inner->operands) {
      if (is_possible) {
        is_possible = split(draft, operand, scope, origin, guard);
      } else {
        skip(draft, operand, scope);
      }
    }
    return is_possible;
  }
  // A conjunct with a mistake might have been false, so those after it are treated as dead.
  ExprId condition = draft.pool().constant(0);
  draft.errors.attempt([&] { condition = condition_of(draft, expr, scope); });
  const auto value = draft.pool().constant_value(condition);
  if (value != 1) guard.push_back({origin, condition, expr.span});
  return value != 0;
}

}  // namespace

Term evaluate(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Enumeration* wanted) {
  const ErrorLog::DepthGuard depth_guard(draft.errors, expr.span);
  try {
    const Term term = collapse(draft, dispatch(draft, expr, scope, wanted), expr.span);
    if (term.is_scalar() && draft.pool()[term.expr].depth > limits::kDepth)
      draft.errors.refuse_depth(expr.span);
    return term;
  } catch (const RangeOverflow&) {
    draft.errors.fail(expr.span, "overflow", "this arithmetic can go past the limit of 2^61 - 1");
  }
}

Term evaluate_like(Draft& draft, const syntax::Expr& expr, const Scope& scope, const Term& like) {
  const Term term = evaluate(draft, expr, scope, like.enumeration);
  require_like(draft, term, like, expr.span);
  return term;
}

ExprId condition_of(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  return evaluate_like(draft, expr, scope, boolean({})).expr;
}

void add_conjuncts(Draft& draft, const syntax::Expr& expr, const Scope& scope, Conjunct::Origin origin,
                   std::vector<Conjunct>& guard) {
  split(draft, expr, scope, origin, guard);
}

Value require_constant(Draft& draft, ExprId expr, Span span, std::string_view what) {
  if (const auto value = draft.pool().constant_value(expr)) return *value;
  const std::vector<VariableId> variables = draft.pool().variables_in({expr});
  if (variables.empty()) draft.errors.fail(span, "division-by-zero", "this divides by zero");
  draft.errors.fail(span, "not-constant",
                    fmt::format("{} must be a constant, but this depends on '{}'", what,
                                draft.system.variables[variables[0]].name));
}

Value constant_integer(Draft& draft, const syntax::Expr& expr, const Scope& scope, std::string_view what) {
  return require_constant(draft, evaluate_like(draft, expr, scope, integer({})).expr, expr.span, what);
}

bool constant_condition(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  return require_constant(draft, condition_of(draft, expr, scope), expr.span, "an 'if' among members") != 0;
}

Term string_term(Draft& draft, const std::string& text) {
  const auto [known, is_new] = draft.string_numbers.try_emplace(text, draft.strings.size());
  if (is_new) draft.strings.push_back(text);
  return {Kind::String, draft.pool().constant(known->second)};
}

void check_skipped(Draft& draft) {
  std::set<const syntax::Expr*> checked;
  while (checked.size() < draft.skipped.size()) {
    std::map<Span, Draft::Skipped> pending;
    for (const auto& [expr, skipped] : draft.skipped) {
      if (checked.insert(expr).second) pending.emplace(expr->span, skipped);
    }
    for (const auto& entry : pending) {
      const Draft::Skipped& skipped = entry.second;
      draft.errors.attempt_dead([&] {
        const Term term = evaluate(draft, *skipped.expr, *skipped.scope, skipped.like.enumeration);
        if (skipped.like.is_scalar()) require_like(draft, term, skipped.like, skipped.expr->span);
      });
    }
  }
}

}  // namespace unwedge::lower
