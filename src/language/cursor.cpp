#include "language/cursor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "language/limits.h"

namespace unwedge::syntax {

Cursor::Nested::Nested(Cursor& cursor) : cursor_(cursor) {
  if (cursor.depth_ >= limits::kNesting) cursor.refuse_nesting(cursor.peek().span);
  ++cursor.depth_;
}

const Token& Cursor::peek(std::size_t ahead) const {
  return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::next() {
  const Token& token = peek();
  if (token.kind != Token::Kind::End) ++at_;
  return token;
}

bool Cursor::accept(std::string_view text) {
  if (!at(text)) return false;
  next();
  return true;
}

void Cursor::expect(std::string_view text) {
  if (accept(text)) return;
  expected(fmt::format("'{}'", text), text == "{" && at("=") ? "to compare, write '=='" : "");
}

Name Cursor::name(std::string_view what) {
  if (!at_word() || at("true") || at("false")) expected(what);
  const Token& token = next();
  return {std::string(token.text), token.span};
}

/// Tells `step needs x`, which is about a step named "step", from `step needs when x`, which declares one.
bool Cursor::at_dependency(std::size_t ahead) const {
  const Token& after = peek(ahead + 1);
  if (!at("needs", ahead) || after.starts_line) return false;
  if (after.kind != Token::Kind::Word) return after.text == "!" || after.kind == Token::Kind::Integer;
  constexpr std::array<std::string_view, 6> kClauses = {"when", "after", "is", "in", "while", "needs"};
  return std::ranges::find(kClauses, after.text) == kClauses.end();
}

bool Cursor::at_path() const {
  if (!at_word()) return false;
  if (at("=", 1) || at(".", 1) || at_dependency(1)) return true;
  if (!at("[", 1)) return false;
  // `when [a, b].all(...)` and `when[0].exit needs ...` differ only after the path.
  std::size_t ahead = 1;
  for (int open = 0; peek(ahead).kind != Token::Kind::End && !at("{", ahead); ++ahead) {
    if (open == 0 && !at("[", ahead) && !at(".", ahead) && !at(".", ahead - 1)) break;
    open += at("[", ahead) ? 1 : at("]", ahead) ? -1 : 0;
  }
  return at("=", ahead) || at("needs", ahead);
}

Span Cursor::since(Span first) const {
  return {first.file, first.begin, at_ == 0 ? first.end : std::max(first.begin, tokens_[at_ - 1].span.end)};
}

void Cursor::items(const std::function<void()>& item) {
  while (peek().kind != Token::Kind::End) {
    if (at("}")) {
      report(next().span, "syntax", "this '}' closes nothing");
      doubt_whole_file();
    } else {
      attempt(item);
    }
  }
  // At the limit, the lexer stops short of the end.
  if (diagnostics_.size() >= limits::kDiagnostics) doubt_whole_file();
}

void Cursor::block(const std::function<void()>& item) {
  const Nested nested(*this);
  const Span opening = peek().span;
  expect("{");
  while (!accept("}")) {
    if (peek().kind == Token::Kind::End) {
      if (!std::exchange(end_is_explained_, true)) report(opening, "syntax", "this '{' is never closed");
      return doubt_whole_file();
    }
    attempt(item);
  }
}

void Cursor::separated(std::string_view closer, const std::function<void()>& item) {
  while (!accept(closer)) {
    item();
    if (!accept(",") && !at(closer)) expected(fmt::format("',' or '{}'", closer));
  }
}

void Cursor::attempt(const std::function<void()>& item) {
  if (accept(";")) return;
  const std::size_t first = at_;
  tokens_[first].begins_item = true;
  try {
    item();
  } catch (const GivenUp&) {
    skip_item(first);
    const Span begin = tokens_[first].span;
    // A comment that is never closed leaves text after the last token.
    const auto size = static_cast<std::uint32_t>(sources_.text(begin.file).size());
    unparsed_.push_back(
        {begin.file, begin.begin, peek().kind == Token::Kind::End ? size : peek().span.begin});
    end_is_explained_ = end_is_explained_ || peek().kind == Token::Kind::End;
  }
}

/// The next item is taken to begin on a line that is indented no further, outside this one's braces.
void Cursor::skip_item(std::size_t first) {
  const std::size_t mistake = std::max(at_, first + 1);
  int open = 0;
  for (at_ = first; peek().kind != Token::Kind::End; ++at_) {
    if (at_ >= mistake && open <= 0) {
      if (at("}") || at(";")) return;
      const bool continues = at("else") || at("or") || at("when") || at("after");
      if (at_word() && !continues && peek().starts_line && peek().column <= tokens_[first].column) return;
    }
    open += at("{") ? 1 : at("}") ? -1 : 0;
  }
}

void Cursor::doubt_whole_file() {
  const FileId file = peek().span.file;
  unparsed_ = {{file, 0, static_cast<std::uint32_t>(sources_.text(file).size())}};
}

void Cursor::report(Span span, std::string code, std::string message, std::string hint) {
  if (diagnostics_.size() >= limits::kDiagnostics) throw InputError(diagnostics_);
  if (std::exchange(last_reported_, span) == span) return;
  diagnostics_.push_back(diagnose(sources_, span, std::move(code), std::move(message), std::move(hint)));
}

void Cursor::fail(Span span, std::string code, std::string message, std::string hint) {
  report(span, std::move(code), std::move(message), std::move(hint));
  throw GivenUp();
}

void Cursor::expected(std::string_view what, std::string hint) {
  const Token& found = peek();
  if (found.kind == Token::Kind::Invalid) throw GivenUp();
  const std::string text =
      found.kind == Token::Kind::End ? "the end of the file" : fmt::format("'{}'", found.text.substr(0, 60));
  fail(found.span, "syntax", fmt::format("expected {}, found {}", what, text), std::move(hint));
}

void Cursor::refuse_nesting(Span span) {
  report(span, "limit", fmt::format("this is nested deeper than the limit of {} levels", limits::kNesting),
         "each operator of a chain such as a + b + c is a level; name a part of it with 'def'");
  throw InputError(diagnostics_);
}

}  // namespace unwedge::syntax
