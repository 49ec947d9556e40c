#pragma once

#include <string_view>
#include <vector>

#include "language/lexer.h"

namespace unwedge::syntax {

/// A token or a comment.
struct Piece {
  std::string_view text;
  const Token* token = nullptr;  ///< Null for a comment.
  std::string_view gap;          ///< The white space before it on its own line.
  int line_ends = 0;             ///< How many stand between it and the piece before.

  bool is(std::string_view symbol) const { return token != nullptr && text == symbol; }
};

/// All that the file has but white space, in order. The pieces point into both arguments.
std::vector<Piece> pieces_of(std::string_view text, const Tokens& tokens);

/// The text's lines, which end in LF, CRLF or CR, without those. There is always a last one.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace unwedge::syntax
