#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "language/lexer.h"
#include "language/syntax.h"

namespace unwedge::syntax {

/// The parser's place among the tokens, and its way back to firm ground after a mistake.
class Cursor {
 public:
  /// Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Cursor& cursor);
    Nested(const Nested&) = delete;
    ~Nested() { --cursor_.depth_; }

   private:
    Cursor& cursor_;
  };

  Cursor(const Sources& sources, std::vector<Token> tokens, std::vector<Diagnostic>& diagnostics)
      : sources_(sources), tokens_(std::move(tokens)), diagnostics_(diagnostics) {}

  const Token& peek(std::size_t ahead = 0) const;
  const Token& next();
  bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  bool at_word(std::size_t ahead = 0) const { return peek(ahead).kind == Token::Kind::Word; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Name name(std::string_view what);

  /// Whether the word here begins `word = ...`, `word.x` or `word needs ...`, and so is no keyword.
  bool at_path() const;
  bool at_keyword(std::string_view word) const { return at(word) && !at_path(); }
  bool accept_keyword(std::string_view word) { return at_keyword(word) && accept(word); }

  void mark_operand() { tokens_[at_].begins_operand = true; }
  /// The tokens, with their marks. This ends the cursor's use.
  std::vector<Token> release() { return std::move(tokens_); }

  /// The items that were given up. If the braces do not match, that is the whole file.
  const std::vector<Span>& unparsed() const { return unparsed_; }

  /// From the start of `first` to the end of the last token taken.
  Span since(Span first) const;

  /// Calls `item` up to the end of the file. A mistake in one item does not hide those in the next.
  void items(const std::function<void()>& item);
  /// The same, between braces.
  void block(const std::function<void()>& item);
  /// Calls `item` for each entry of a list with commas, up to and including `closer`.
  void separated(std::string_view closer, const std::function<void()>& item);

  void report(Span span, std::string code, std::string message, std::string hint = {});
  /// Reports, and gives up the current item.
  [[noreturn]] void fail(Span span, std::string code, std::string message, std::string hint = {});
  [[noreturn]] void expected(std::string_view what, std::string hint = {});
  /// Throws InputError: nothing sensible can be read past this.
  [[noreturn]] void refuse_nesting(Span span);

 private:
  struct GivenUp {};

  void attempt(const std::function<void()>& item);
  void skip_item(std::size_t first);
  void doubt_whole_file();
  bool at_dependency(std::size_t ahead) const;

  const Sources& sources_;
  std::vector<Token> tokens_;
  std::vector<Diagnostic>& diagnostics_;
  std::vector<Span> unparsed_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::optional<Span> last_reported_;
  bool end_is_explained_ = false;
};

}  // namespace unwedge::syntax
