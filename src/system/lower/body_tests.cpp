#include "system/lower/body_tests.h"

#include <algorithm>

#include "system/lower/evaluate.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

class BodyTestWriter {
 public:
  BodyTestWriter(Draft& draft, const Scope& scope) : draft_(draft), scope_(scope) {}

  BodyTest condition(const syntax::Expr& expr) {
    const ErrorLog::DepthGuard depth_guard(draft_.errors, expr.span);
    draft_.errors.charge(expr.span);
    const std::vector<syntax::Expr>& parts = expr.operands;
    switch (expr.kind) {
      case Written::Group:
        return condition(parts[0]);
      case Written::Not:
        return negation(condition(parts[0]));
      case Written::And:
      case Written::Or: {
        BodyTest test{expr.kind == Written::And ? Test::And : Test::Or};
        for (const syntax::Expr& part : parts) test.operands.push_back(condition(part));
        return test;
      }
      case Written::Equal:
      case Written::NotEqual: {
        BodyTest test{.kind = Test::Equal, .operands = {value(parts[0]), value(parts[1])}};
        return expr.kind == Written::Equal ? std::move(test) : negation(std::move(test));
      }
      case Written::Exists:
      case Written::All:
        return quantifier(expr);
      case Written::Call:
        return function(expr);
      case Written::Boolean:
      case Written::Integer:
      case Written::Duration:
      case Written::String:
      case Written::Name:
      case Written::Member:
      case Written::Index:
      case Written::Labelled:
      case Written::List:
      case Written::Repeat:
      case Written::Slice:
      case Written::Range:
      case Written::Count:
      case Written::Negate:
      case Written::Is:
      case Written::IsNot:
      case Written::Less:
      case Written::LessEqual:
      case Written::Greater:
      case Written::GreaterEqual:
      case Written::Add:
      case Written::Subtract:
      case Written::Multiply:
      case Written::Divide:
      case Written::Remainder:
      case Written::Conditional:
        break;
    }
    if (reads_body(expr)) {
      draft_.errors.fail(expr.span, "body-test", "a field of the body is not a condition",
                         "write has(FIELD), or compare it with ==");
    }
    return {Test::Constant, constant_condition(draft_, expr, scope_) ? "true" : "false"};
  }

 private:
  using Written = syntax::Expr::Kind;
  using Test = BodyTest::Kind;

  static BodyTest negation(BodyTest test) { return {.kind = Test::Not, .operands = {std::move(test)}}; }

  bool reads_body(const syntax::Expr& expr) const {
    if (expr.kind == Written::Member || expr.kind == Written::Index) return reads_body(expr.operands[0]);
    return expr.kind == Written::Name && std::ranges::count(bound_, expr.name.text) > 0;
  }

  BodyTest value(const syntax::Expr& expr) {
    return reads_body(expr) ? path(expr) : BodyTest{Test::Constant, constant(expr)};
  }

  std::string constant(const syntax::Expr& expr) {
    const Term term = evaluate(draft_, expr, scope_);
    if (!term.is_scalar()) fail_type(draft_, expr.span, "a string, an int or a bool", term);
    require_constant(draft_, term.expr, expr.span, "what a test of the body takes from the spec");
    return *constant_text(draft_, term);
  }

  BodyTest path(const syntax::Expr& expr) {
    if (!reads_body(expr)) {
      draft_.errors.fail(expr.span, "body-test", "expected a field of the body, such as body.spec.nodeName");
    }
    if (expr.kind == Written::Name) {
      const auto innermost = std::find(bound_.rbegin(), bound_.rend(), expr.name.text);
      return {.kind = Test::Bound, .level = static_cast<std::size_t>(bound_.rend() - innermost - 1)};
    }
    std::string member = expr.kind == Written::Member ? expr.name.text : constant(expr.operands[1]);
    return {.kind = Test::Member, .text = std::move(member), .operands = {path(expr.operands[0])}};
  }

  BodyTest quantifier(const syntax::Expr& expr) {
    BodyTest list = path(expr.operands[0]);
    bound_.push_back(expr.name.text);
    BodyTest each = condition(expr.operands[1]);
    bound_.pop_back();
    const bool is_all = expr.kind == Written::All;
    if (is_all) each = negation(std::move(each));
    BodyTest test{.kind = Test::Exists, .operands = {std::move(list), std::move(each)}};
    return is_all ? negation(std::move(test)) : std::move(test);
  }

  BodyTest function(const syntax::Expr& call) {
    const std::vector<syntax::Expr>& parts = call.operands;
    const std::string name = parts[0].kind == Written::Name ? parts[0].name.text : "";
    if (name == "has" && parts.size() == 2) return {.kind = Test::Has, .operands = {path(parts[1])}};
    if (name == "matches" && parts.size() == 3) {
      BodyTest subject = path(parts[1]);
      return {Test::Matches, constant_string(draft_, parts[2], scope_), 0, {std::move(subject)}};
    }
    draft_.errors.fail(call.span, "body-test",
                       "a test of the body can call only has(FIELD) and matches(FIELD, PATTERN)");
  }

  Draft& draft_;
  const Scope& scope_;
  std::vector<std::string> bound_ = {"body"};
};

}  // namespace

BodyTest body_test_of(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  return BodyTestWriter(draft, scope).condition(expr);
}

std::string constant_string(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const Term term = evaluate(draft, expr, scope);
  if (term.kind != Term::Kind::String) fail_type(draft, expr.span, "a string", term);
  return *constant_text(draft, term);
}

}  // namespace unwedge::lower
