#include "cli/terminal_text.h"

#include <fmt/core.h>

#include "base/diagnostic.h"

namespace unwedge::cli {

std::string terminal_text(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text[0]);
    std::string_view character = text.substr(0, lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4);
    const auto last = static_cast<unsigned char>(character.back());
    const bool is_plain =
        (lead >= ' ' && lead <= '~') || lead == '\n' || lead == '\t' || text.starts_with("\r\n");
    if (is_plain || printable(character) == character) {
      safe += character;
    } else if (lead < 0x80 || (lead == 0xC2 && last >= 0x80 && last < 0xA0)) {
      safe += fmt::format("\\u{:04x}", last);
    } else {
      safe += "\uFFFD";
      character = character.substr(0, 1);
    }
    text.remove_prefix(character.size());
  }
  return safe;
}

}  // namespace unwedge::cli
