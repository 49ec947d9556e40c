#include "base/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace unwedge {
namespace {

bool is_continuation(char byte) {
  return (byte & 0xC0) == 0x80;
}

void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> kLeads = {0x00, 0xC0, 0xE0, 0xF0};
  int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads[following] | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80 | ((code >> (6 * following)) & 0x3F));
}

}  // namespace

std::string_view missing_utf16_mark(std::string_view bytes) {
  if (bytes.size() < 4 || has_utf16_mark(bytes)) return "";
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return kUtf16LittleEndianMark;
  return bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0 ? kUtf16BigEndianMark : "";
}

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with(kUtf8Mark)) return bytes.substr(kUtf8Mark.size());
  if (!has_utf16_mark(bytes)) return bytes;
  const bool is_big_endian = bytes.starts_with(kUtf16BigEndianMark);
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    if (at + 1 >= bytes.size()) return 0xFFFD;
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return is_big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    append_utf8(text, code);
  }
  return text;
}

Character first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {text.substr(0, 1), lead};
  const Character broken{text.substr(0, 1)};
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (is_continuation(text[0]) || lead > 0xF4 || text.size() < length) return broken;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return broken;
    code = code << 6 | (byte & 0x3FU);
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kLeastOfLength[length] || code > 0x10FFFF || is_surrogate) return broken;
  return {text.substr(0, length), code};
}

int character_count(std::string_view text) {
  return static_cast<int>(std::ssize(text) - std::ranges::count_if(text, is_continuation));
}

std::size_t offset_of_character(std::string_view text, std::size_t number) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!is_continuation(text[offset]) && number-- == 0) return offset;
  }
  return text.size();
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.is_safe_to_show()) {
      safe += character.bytes;
    } else {
      for (const unsigned char byte : character.bytes)
        safe += byte == '\t' ? " " : fmt::format("\\x{:02x}", byte);
    }
    text.remove_prefix(character.bytes.size());
  }
  return safe;
}

}  // namespace unwedge
