#include "cli/terminal_text.h"

#include <fmt/core.h>

#include "base/encoding.h"

namespace unwedge::cli {

std::string terminal_text(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.is_safe_to_show() || text[0] == '\n' || text[0] == '\t' || text.starts_with("\r\n")) {
      safe += character.bytes;
    } else {
      safe += character.code ? fmt::format("\\u{:04x}", std::uint32_t{*character.code}) : "\uFFFD";
    }
    text.remove_prefix(character.bytes.size());
  }
  return safe;
}

}  // namespace unwedge::cli
