#include "language/parse_clause.h"

#include "language/parse_expression.h"

namespace unwedge::syntax {
namespace {

void parse_state_change(Cursor& cursor, Step& step) {
  if (!cursor.at("->")) {
    do {
      step.from.push_back(parse_path(cursor, "a state"));
    } while (cursor.accept("|"));
  }
  if (cursor.accept("->")) step.to = parse_path(cursor, "a state");
}

Verdict parse_verdict(Cursor& cursor) {
  std::vector<std::string> names;
  for (const Verdict verdict : {Verdict::Ok, Verdict::Violation, Verdict::Deadlock, Verdict::Livelock,
                                Verdict::Starvation, Verdict::Unreachable}) {
    if (cursor.accept(name_of(verdict))) return verdict;
    names.emplace_back(name_of(verdict));
  }
  cursor.expected("ok, violation, deadlock, livelock, starvation or unreachable",
                  suggest(cursor.peek().text, names));
}

Setting parse_setting(Cursor& cursor) {
  Name option = cursor.name("an option's name");
  cursor.expect("=");
  const Span first = cursor.peek().span;
  std::string value = cursor.accept("-") ? "-" : "";
  const Token::Kind kind = cursor.peek().kind;
  if (kind == Token::Kind::Symbol || kind == Token::Kind::Invalid || kind == Token::Kind::End) {
    cursor.expected("a value");
  }
  value += cursor.next().text;
  return {std::move(option), {std::move(value), cursor.since(first)}};
}

}  // namespace

std::vector<Parameter> parse_parameters(Cursor& cursor) {
  std::vector<Parameter> parameters;
  if (!cursor.accept("(")) return parameters;
  cursor.separated(")", [&] {
    Parameter& parameter = parameters.emplace_back(Parameter{cursor.name("a parameter's name")});
    if (!cursor.accept(":")) cursor.expected("':'", "a parameter is written 'name: Type'");
    parameter.type = parse_type(cursor);
    if (cursor.accept("=")) parameter.fallback = parse_expression(cursor);
  });
  return parameters;
}

std::optional<Expr> parse_annotation(Cursor& cursor) {
  return cursor.accept(":") ? std::optional(parse_type(cursor)) : std::nullopt;
}

std::optional<Expr> parse_clause(Cursor& cursor, std::string_view keyword) {
  return cursor.accept_keyword(keyword) ? std::optional(parse_expression(cursor)) : std::nullopt;
}

std::optional<Delay> parse_delay(Cursor& cursor) {
  if (!cursor.accept_keyword("after")) return std::nullopt;
  Delay delay{parse_expression(cursor)};
  if (cursor.accept("..")) delay.latest = parse_expression(cursor);
  delay.span = cursor.since(delay.earliest.span);
  return delay;
}

void parse_step_clauses(Cursor& cursor, Step& step) {
  if (cursor.accept("(")) cursor.separated(")", [&] { step.binders.push_back(parse_binder(cursor)); });
  if (cursor.accept(":")) parse_state_change(cursor, step);
  step.when = parse_clause(cursor, "when");
  step.delay = parse_delay(cursor);
  if (!step.when) step.when = parse_clause(cursor, "when");
  if (step.when && cursor.at("=")) cursor.expected("the end of the condition", "to compare, write '=='");
  if (cursor.at("{")) step.effects = parse_effects(cursor);
}

std::vector<Setting> parse_settings(Cursor& cursor) {
  std::vector<Setting> settings;
  do {
    settings.push_back(parse_setting(cursor));
  } while (cursor.accept(","));
  return settings;
}

Expect parse_expectation(Cursor& cursor) {
  const bool timed = cursor.accept("timed");
  Expect node{.verdict = parse_verdict(cursor), .timed = timed};
  while (true) {
    if (!node.property && cursor.accept_keyword("of")) {
      node.property = parse_path(cursor, "the name of a property");
    } else if (!node.blocked_step && cursor.accept_keyword("at")) {
      node.blocked_step = parse_path(cursor, "the name of a step");
    } else if (!node.cure && cursor.at("by", 1) && cursor.accept("cured")) {
      cursor.next();
      node.cure = parse_path(cursor, "the name of a remedy");
    } else if (!node.needed_timeout && cursor.accept_keyword("needing")) {
      node.needed_timeout = parse_path(cursor, "the name of a timeout");
    } else if (node.settings.empty() && cursor.accept_keyword("with")) {
      node.settings = parse_settings(cursor);
    } else {
      return node;
    }
  }
}

}  // namespace unwedge::syntax
