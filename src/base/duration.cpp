#include "base/duration.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace unwedge {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t nanoseconds;
};

constexpr std::array<Unit, 7> kUnits = {{{"h", 3'600'000'000'000},
                                         {"m", 60'000'000'000},
                                         {"s", 1'000'000'000},
                                         {"ms", 1'000'000},
                                         {"us", 1'000},
                                         {"\xC2\xB5s", 1'000},
                                         {"ns", 1}}};
constexpr std::string_view kDigits = "0123456789";

std::string_view take(std::string_view& text, std::size_t length) {
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::optional<std::int64_t> parse_duration(std::string_view text) {
  if (text.empty()) return std::nullopt;
  std::int64_t total = 0;
  while (!text.empty()) {
    const std::string_view digits = take(text, text.find_first_not_of(kDigits));
    const std::string_view fraction =
        text.starts_with('.') ? take(text, text.find_first_not_of(kDigits, 1)).substr(1) : "";
    const auto unit = std::ranges::find(kUnits, take(text, text.find_first_of(kDigits)), &Unit::name);
    std::int64_t whole = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), whole).ec != std::errc() ||
        unit == kUnits.end() || whole > kLongestDuration / unit->nanoseconds) {
      return std::nullopt;
    }
    total += whole * unit->nanoseconds;
    std::int64_t scale = unit->nanoseconds;
    for (const char digit : fraction) {
      scale /= 10;
      total += (digit - '0') * scale;
    }
    if (total > kLongestDuration) return std::nullopt;
  }
  return total;
}

std::string duration_text(std::int64_t nanoseconds) {
  if (nanoseconds == 0) return "0s";
  std::string text = nanoseconds < 0 ? "-" : "";
  std::int64_t left = nanoseconds < 0 ? -nanoseconds : nanoseconds;
  for (const Unit& unit : kUnits) {
    if (left < unit.nanoseconds) continue;
    text.append(std::to_string(left / unit.nanoseconds)).append(unit.name);
    left %= unit.nanoseconds;
  }
  return text;
}

}  // namespace unwedge
