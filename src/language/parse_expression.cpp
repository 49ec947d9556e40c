#include "language/parse_expression.h"

#include <algorithm>
#include <array>

#include "language/limits.h"

namespace unwedge::syntax {
namespace {

using Kind = Expr::Kind;

enum Level { kComparison, kSum, kProduct, kUnary };

struct Operator {
  std::string_view text;
  Kind kind;
  Level level;
};

constexpr std::array<Operator, 11> kOperators = {{{"==", Kind::Equal, kComparison},
                                                  {"!=", Kind::NotEqual, kComparison},
                                                  {"<", Kind::Less, kComparison},
                                                  {"<=", Kind::LessEqual, kComparison},
                                                  {">", Kind::Greater, kComparison},
                                                  {">=", Kind::GreaterEqual, kComparison},
                                                  {"+", Kind::Add, kSum},
                                                  {"-", Kind::Subtract, kSum},
                                                  {"*", Kind::Multiply, kProduct},
                                                  {"/", Kind::Divide, kProduct},
                                                  {"%", Kind::Remainder, kProduct}}};

Expr finished(Cursor& cursor, Expr expr) {
  expr.span = cursor.since(expr.span);
  for (const Expr& operand : expr.operands) expr.depth = std::max(expr.depth, operand.depth + 1);
  if (expr.depth > limits::kNesting) cursor.refuse_nesting(expr.span);
  return expr;
}

/// A node that begins with `first`. The caller adds the other operands, then finishes it.
Expr around(Kind kind, Expr first) {
  Expr expr{kind, first.span};
  expr.operands.push_back(std::move(first));
  return expr;
}

Expr range_from(Cursor& cursor, Expr low) {
  if (!cursor.accept("..")) return low;
  Expr range = around(Kind::Range, std::move(low));
  range.operands.push_back(parse_expression(cursor));
  return finished(cursor, std::move(range));
}

Expr primary(Cursor& cursor) {
  const Token& token = cursor.peek();
  Expr expr{Kind::Name, token.span};
  if (cursor.accept("(")) {
    expr.kind = Kind::Group;
    expr.operands.push_back(range_from(cursor, parse_expression(cursor)));
    cursor.expect(")");
  } else if (cursor.accept("[")) {
    expr.kind = Kind::List;
    cursor.separated("]", [&] { expr.operands.push_back(parse_expression(cursor)); });
  } else if (cursor.accept("true") || cursor.accept("false")) {
    expr.kind = Kind::Boolean;
    expr.value = token.text == "true" ? 1 : 0;
  } else if (token.kind == Token::Kind::Integer || token.kind == Token::Kind::Duration) {
    expr.kind = token.kind == Token::Kind::Integer ? Kind::Integer : Kind::Duration;
    expr.value = cursor.next().value;
  } else if (token.kind == Token::Kind::String) {
    expr.kind = Kind::String;
    expr.name = {std::string(token.text.substr(1, token.text.size() - 2)), cursor.next().span};
  } else {
    expr.name = cursor.name("an expression");
  }
  return finished(cursor, std::move(expr));
}

Expr argument(Cursor& cursor) {
  if (!cursor.at_word() || !cursor.at(":", 1)) return parse_expression(cursor);
  Expr labelled{Kind::Labelled, cursor.peek().span, cursor.name("a parameter's name")};
  cursor.next();
  labelled.operands.push_back(parse_expression(cursor));
  return finished(cursor, std::move(labelled));
}

/// What follows a dot: a member's name, or a quantifier.
void selection(Cursor& cursor, Expr& expr) {
  expr.name = cursor.name("a name after '.'");
  const std::string& word = expr.name.text;
  if (!cursor.at("(") || !cursor.at_word(1) || !cursor.at(",", 2)) return;
  if (word != "all" && word != "exists" && word != "count") return;
  expr.kind = word == "all" ? Kind::All : word == "exists" ? Kind::Exists : Kind::Count;
  cursor.next();
  expr.name = cursor.name("a name for each element");
  cursor.next();
  expr.operands.push_back(parse_expression(cursor));
  cursor.expect(")");
}

Expr postfix(Cursor& cursor) {
  Expr expr = primary(cursor);
  while (true) {
    if (cursor.accept(".")) {
      expr = around(Kind::Member, std::move(expr));
      selection(cursor, expr);
    } else if (cursor.accept("[")) {
      expr = around(Kind::Index, std::move(expr));
      expr.operands.push_back(parse_expression(cursor));
      cursor.expect("]");
    } else if (cursor.accept("(")) {
      expr = around(Kind::Call, std::move(expr));
      cursor.separated(")", [&] { expr.operands.push_back(argument(cursor)); });
    } else {
      return expr;
    }
    expr = finished(cursor, std::move(expr));
  }
}

Expr unary(Cursor& cursor) {
  cursor.mark_operand();
  if (!cursor.at("!") && !cursor.at("-")) return postfix(cursor);
  const Cursor::Nested nested(cursor);
  const Token& sign = cursor.next();
  Expr expr{sign.text == "!" ? Kind::Not : Kind::Negate, sign.span};
  expr.operands.push_back(unary(cursor));
  return finished(cursor, std::move(expr));
}

Expr binary(Cursor& cursor, int level) {
  if (level == kUnary) return unary(cursor);
  Expr expr = binary(cursor, level + 1);
  while (true) {
    const auto found = std::ranges::find(kOperators, cursor.peek().text, &Operator::text);
    if (found != kOperators.end() && found->level == level) {
      cursor.next();
      expr = around(found->kind, std::move(expr));
      expr.operands.push_back(binary(cursor, level + 1));
    } else if (level == kComparison && cursor.accept_keyword("is")) {
      expr = around(cursor.accept("not") ? Kind::IsNot : Kind::Is, std::move(expr));
      do {
        expr.operands.push_back(parse_path(cursor, "a state or an enum member"));
      } while (cursor.accept("|"));
    } else {
      return expr;
    }
    expr = finished(cursor, std::move(expr));
  }
}

Expr junction(Cursor& cursor, Kind kind) {
  const std::string_view symbol = kind == Kind::Or ? "||" : "&&";
  const auto operand = [&] {
    return kind == Kind::Or ? junction(cursor, Kind::And) : binary(cursor, kComparison);
  };
  Expr expr = operand();
  if (!cursor.at(symbol)) return expr;
  expr = around(kind, std::move(expr));
  while (cursor.accept(symbol)) expr.operands.push_back(operand());
  return finished(cursor, std::move(expr));
}

Effect effect(Cursor& cursor) {
  Effect parsed{.span = cursor.peek().span};
  if (cursor.accept_keyword("if")) {
    parsed.kind = Effect::Kind::If;
    parsed.subject = parse_expression(cursor);
    parsed.body = parse_effects(cursor);
    if (cursor.accept_keyword("else")) {
      const Cursor::Nested nested(cursor);
      if (cursor.at("if")) {
        parsed.otherwise.push_back(effect(cursor));
      } else {
        parsed.otherwise = parse_effects(cursor);
      }
    }
  } else if (cursor.accept_keyword("for")) {
    Binder binder = parse_binder(cursor);
    parsed.kind = Effect::Kind::For;
    parsed.binder = std::move(binder.name);
    parsed.subject = std::move(binder.domain);
    parsed.body = parse_effects(cursor);
  } else if (!cursor.at("(", 1) && cursor.accept_keyword("restart")) {
    parsed.kind = Effect::Kind::Restart;
    parsed.subject = parse_path(cursor, "the name of a process");
  } else if (!cursor.at("(", 1) && cursor.accept_keyword("requeue")) {
    parsed.kind = Effect::Kind::Requeue;
  } else {
    parsed.subject = parse_path(cursor, "an effect, such as 'x = true'");
    if (parsed.subject.kind == Kind::Call) {
      parsed.kind = Effect::Kind::Call;
    } else {
      const bool counts = cursor.at("+") || cursor.at("-");
      if (!cursor.accept("=")) cursor.expected("'='", counts ? "write it out, as in n = n + 1" : "");
      parsed.value = parse_expression(cursor);
    }
  }
  parsed.span = cursor.since(parsed.span);
  return parsed;
}

}  // namespace

Expr parse_expression(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  Expr expr = junction(cursor, Kind::Or);
  if (!cursor.accept("?")) return expr;
  expr = around(Kind::Conditional, std::move(expr));
  expr.operands.push_back(parse_expression(cursor));
  cursor.expect(":");
  expr.operands.push_back(parse_expression(cursor));
  return finished(cursor, std::move(expr));
}

Expr parse_path(Cursor& cursor, std::string_view what) {
  if (!cursor.at_word()) cursor.expected(what);
  return postfix(cursor);
}

Expr parse_type(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  Expr array{Kind::Slice, cursor.peek().span};
  if (!cursor.accept("[")) {
    if (cursor.at("=") || cursor.at(",") || cursor.at(")")) cursor.expected("a type");
    return range_from(cursor, binary(cursor, kSum));
  }
  if (!cursor.accept("]")) {
    array.kind = Kind::Repeat;
    array.operands.push_back(parse_expression(cursor));
    cursor.expect("]");
  }
  array.operands.push_back(parse_type(cursor));
  return finished(cursor, std::move(array));
}

Expr parse_initial(Cursor& cursor) {
  const Cursor::Nested nested(cursor);
  Expr array{Kind::Repeat, cursor.peek().span};
  if (!cursor.accept("[")) return parse_expression(cursor);
  if (cursor.at_word() && cursor.at(":", 1)) {
    array.name = cursor.name("a name for the index");
    cursor.next();
  }
  array.operands.push_back(parse_expression(cursor));
  if (array.name.text.empty() && cursor.accept(",")) {
    array.kind = Kind::List;
    cursor.separated("]", [&] { array.operands.push_back(parse_expression(cursor)); });
  } else {
    cursor.expect("]");
    array.operands.push_back(parse_initial(cursor));
  }
  return finished(cursor, std::move(array));
}

Binder parse_binder(Cursor& cursor) {
  Name name = cursor.name("a name for each element");
  cursor.expect("in");
  return {std::move(name), range_from(cursor, parse_expression(cursor))};
}

std::vector<Effect> parse_effects(Cursor& cursor) {
  std::vector<Effect> effects;
  cursor.block([&] { effects.push_back(effect(cursor)); });
  return effects;
}

}  // namespace unwedge::syntax
