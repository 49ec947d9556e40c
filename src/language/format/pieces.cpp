#include "language/format/pieces.h"

namespace unwedge::syntax {

std::vector<Piece> pieces_of(std::string_view text, const Tokens& tokens) {
  std::vector<Piece> pieces;
  std::uint32_t end = 0;
  const auto add = [&](Span span, const Token* token) {
    const std::vector<std::string_view> gaps = lines_of(text.substr(end, span.begin - end));
    pieces.push_back({text.substr(span.begin, span.end - span.begin), token, gaps.back(),
                      static_cast<int>(gaps.size()) - 1});
    end = span.end;
  };
  auto comment = tokens.comments.begin();
  for (const Token& token : tokens.tokens) {
    const bool is_end = token.kind == Token::Kind::End;
    while (comment != tokens.comments.end() && (is_end || comment->begin < token.span.begin)) {
      add(*comment++, nullptr);
    }
    if (!is_end) add(token.span, &token);
  }
  return pieces;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (true) {
    const std::size_t end = text.find_first_of("\r\n");
    lines.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return lines;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
}

}  // namespace unwedge::syntax
