#include "report/document/mermaid_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/diagnostic.h"

namespace unwedge::report {
namespace {

struct Special {
  std::string_view bytes;
  std::string_view escaped;
};

// Mermaid marks its own entities with the first two pairs, even in the finished picture, so an invisible
// joiner parts them. JavaScript ends a line at the other two characters.
constexpr std::array<Special, 4> kSpecials = {
    {{"¶ß", "¶#8288;ß"}, {"ﬂ°", "ﬂ#8288;°"}, {"\u2028", "#8232;"}, {"\u2029", "#8233;"}}};

bool is_plain_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// Labels are read as Markdown too, and `direction TB` is a keyword even inside quotes.
bool is_plain(std::string_view before, char letter, std::string_view after) {
  if (is_plain_character(letter) || (letter & 0x80) != 0) return true;
  const bool starts_list = before.find_first_not_of("0123456789") == std::string_view::npos;
  switch (letter) {
    case ' ':
      return !before.empty() && !after.empty() && !before.ends_with("direction");
    case '_':
      return !before.empty() && !after.empty() && is_plain_character(before.back()) &&
             is_plain_character(after.front());
    case '(':
      return !before.ends_with(']');
    case '.':
      return !before.ends_with("www") && !(starts_list && after.starts_with(' '));
    case ')':
    case '-':
    case '+':
    case '=':
      return !starts_list;
    default:
      return std::string_view(",!?/[]'").find(letter) != std::string_view::npos;
  }
}

}  // namespace

std::string mermaid_text(std::string_view text) {
  const std::string safe = text.empty() ? " " : printable(text);
  const std::string_view all = safe;
  std::string escaped;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const auto* const special = std::ranges::find_if(
        kSpecials, [&](const Special& candidate) { return all.substr(at).starts_with(candidate.bytes); });
    if (special != kSpecials.end()) {
      escaped += special->escaped;
      at += special->bytes.size() - 1;
    } else if (is_plain(all.substr(0, at), all[at], all.substr(at + 1))) {
      escaped += all[at];
    } else {
      escaped += fmt::format("#{};", static_cast<int>(all[at]));
    }
  }
  return escaped;
}

}  // namespace unwedge::report
