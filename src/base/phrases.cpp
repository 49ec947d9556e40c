#include "base/phrases.h"

#include <fmt/core.h>

#include <algorithm>

namespace unwedge {

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  std::string text;
  for (std::size_t index = 0; index < std::min(items.size(), most); ++index) {
    text += (index > 0 ? ", " : "") + items[index];
  }
  return items.size() > most ? fmt::format("{} and {} more", text, items.size() - most) : text;
}

}  // namespace unwedge
