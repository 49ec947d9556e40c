#include "base/shell.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/diagnostic.h"

namespace unwedge {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-./=:,+").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  // Only $'...' can spell a control character without holding one.
  const bool is_printable = printable(word) == word;
  std::string quoted = is_printable ? "'" : "$'";
  for (const char letter : word) {
    if (is_printable) {
      quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    } else {
      quoted += is_plain(letter) ? std::string(1, letter)
                                 : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    }
  }
  return quoted + "'";
}

}  // namespace unwedge
