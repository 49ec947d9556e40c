#include "language/format/format.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.h"
#include "language/format/printer.h"
#include "language/limits.h"
#include "language/parser.h"

namespace unwedge::syntax {
namespace {

std::string_view line_end_of(std::string_view text) {
  const std::size_t first = text.find('\n');
  return first != std::string_view::npos && first > 0 && text[first - 1] == '\r' ? "\r\n" : "\n";
}

void require_within_limit(const std::string& subject, const std::string& bytes) {
  if (bytes.size() <= limits::kFileBytes) return;
  throw InputError("limit", fmt::format("{} larger than the limit of {} MiB for a spec file", subject,
                                        limits::kFileBytes >> 20));
}

std::string without_white_space(std::string_view comment) {
  std::string text(comment);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return text;
}

bool means_the_same(const Piece& a, const Piece& b) {
  if (a.token == nullptr || b.token == nullptr) {
    return a.token == b.token && without_white_space(a.text) == without_white_space(b.text);
  }
  return a.text == b.text && a.token->description == b.token->description &&
         a.token->begins_item == b.token->begins_item && a.token->begins_operand == b.token->begins_operand;
}

}  // namespace

std::string format_spec(const std::string& path, const std::string& bytes) {
  require_within_limit(path + " is", bytes);
  if (has_utf16_mark(bytes)) {
    throw InputError("not-utf-8", fmt::format("{} is in UTF-16, and `fmt` writes only UTF-8", path),
                     "save it as UTF-8");
  }
  Sources sources;
  std::vector<Diagnostic> errors;
  const auto read = [&](const std::string& text, Tokens& tokens) {
    const FileId file = sources.add(path, to_utf8(text));
    parse(sources, file, errors, tokens);
    return pieces_of(sources.text(file), tokens);
  };

  Tokens old_tokens;
  const std::vector<Piece> before = read(bytes, old_tokens);
  if (!errors.empty()) throw InputError(std::move(errors));
  std::string formatted(bytes.starts_with(kUtf8Mark) ? kUtf8Mark : "");
  formatted += print(before, line_end_of(bytes));
  if (formatted == bytes) return formatted;
  require_within_limit(fmt::format("once formatted, {} would be", path), formatted);

  Tokens new_tokens;
  if (!std::ranges::equal(before, read(formatted, new_tokens), means_the_same) || !errors.empty()) {
    throw InternalError(
        fmt::format("formatting would change the meaning of {}, so it was left as it is", path));
  }
  return formatted;
}

}  // namespace unwedge::syntax
