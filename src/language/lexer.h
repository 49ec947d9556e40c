#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace unwedge::syntax {

struct Token {
  /// Keywords are Words: only the parser can tell. An Invalid token has been reported already.
  enum class Kind { Word, Integer, Duration, String, Symbol, Invalid, End };

  Kind kind = Kind::End;
  std::string_view text;
  Span span;
  std::int64_t value = 0;
  bool starts_line = false;
  std::uint32_t column = 0;  ///< In bytes, from 0.
  std::string description;   ///< The `///` lines right above it.

  // The parser sets these.
  bool begins_item = false;  ///< A member, an effect or a cache's field.
  bool begins_operand = false;
};

struct Tokens {
  std::vector<Token> tokens;  ///< The last is End.
  std::vector<Span> comments;
};

Tokens tokenize(const Sources& sources, FileId file, std::vector<Diagnostic>& diagnostics);

/// The text of a span on one line, without its comments.
std::string one_line(const Sources& sources, Span span);

}  // namespace unwedge::syntax
