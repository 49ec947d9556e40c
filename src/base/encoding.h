#pragma once

// Text is UTF-8 everywhere inside. What comes from users may be broken, or be UTF-16.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace unwedge {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
inline constexpr std::string_view kUtf16LittleEndianMark = "\xFF\xFE";
inline constexpr std::string_view kUtf16BigEndianMark = "\xFE\xFF";

constexpr bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with(kUtf16LittleEndianMark) || bytes.starts_with(kUtf16BigEndianMark);
}

/// The byte order mark that UTF-16 should have begun with, if the bytes are that and begin with ASCII.
std::string_view missing_utf16_mark(std::string_view bytes);

/// A file's bytes as UTF-8 with no byte order mark. UTF-16 is known by its mark.
std::string to_utf8(std::string bytes);

struct Character {
  std::string_view bytes;
  std::optional<char32_t> code;  ///< Absent for a single byte that starts no well-formed character.

  /// Well-formed, and no control character.
  bool is_printable() const { return code >= U' ' && (code < U'\x7F' || code >= U'\xA0'); }
  /// Printable, and none of the marks that turn the direction of the text, and so can disguise what follows.
  bool is_safe_to_show() const {
    return is_printable() && !(code >= 0x202A && code <= 0x202E) && !(code >= 0x2066 && code <= 0x2069);
  }
};

/// The text must not be empty.
Character first_character(std::string_view text);

int character_count(std::string_view text);
/// Where the character with that number starts, counting from 0. The text's size if it has too few.
std::size_t offset_of_character(std::string_view text, std::size_t number);

/// The text with control characters and broken UTF-8 spelt out, so that it is safe on a terminal.
std::string printable(std::string_view text);

}  // namespace unwedge
