#include "fuzz/mutation.h"

#include <algorithm>
#include <array>
#include <random>
#include <string_view>

namespace unwedge::fuzz {
namespace {

constexpr std::string_view kWordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::array kEdgeValues = {"0",
                                    "-1",
                                    "2",
                                    "64",
                                    "100000",
                                    "2147483647",
                                    "2147483648",
                                    "2305843009213693951",
                                    "9223372036854775807",
                                    "null",
                                    "[]",
                                    "{}",
                                    "\"\"",
                                    "none",
                                    "true",
                                    "0s",
                                    "640511h"};

// Each gives the first piece of its kind from about that offset on, which is empty if there is none.

std::string_view word_near(std::string_view text, std::size_t at) {
  text.remove_prefix(text.find_last_not_of(kWordBytes, at) + 1);
  text.remove_prefix(std::min(text.find_first_of(kWordBytes), text.size()));
  return text.substr(0, text.find_first_not_of(kWordBytes));
}

std::string_view number_near(std::string_view text, std::size_t at) {
  return word_near(text, text.find_first_of("0123456789", at));
}

std::string_view line_near(std::string_view text, std::size_t at) {
  text.remove_prefix(text.rfind('\n', at) + 1);
  return text.substr(0, text.find('\n') + 1);
}

/// What follows a sign, up to the end of its line, its list item or its brackets.
std::string_view value_near(std::string_view text, std::size_t at) {
  text.remove_prefix(std::min(text.find_first_of(":=,([{", at), text.size() - 1) + 1);
  std::size_t length = 0;
  for (int depth = 0; length < text.size(); ++length) {
    const char byte = text[length];
    if (byte == '(' || byte == '[' || byte == '{') ++depth;
    if (byte == ')' || byte == ']' || byte == '}') --depth;
    if (depth < 0 || (depth == 0 && (byte == ',' || byte == '\n'))) break;
  }
  return text.substr(0, length);
}

}  // namespace

std::string mutated(std::string text, const std::string& donor, unsigned seed) {
  if (text.empty() || donor.empty()) return text;
  std::minstd_rand random(seed);
  const auto replace = [&](std::string_view piece, std::string_view replacement) {
    return text.replace(piece.data() - text.data(), piece.size(), replacement);
  };
  const std::size_t here = random() % text.size();
  const std::size_t there = random() % donor.size();
  const std::string edge = kEdgeValues[random() % kEdgeValues.size()];
  switch (random() % 7) {
    case 0:
      return replace(word_near(text, here), word_near(donor, there));
    case 1:
      return replace(number_near(text, here), edge);
    case 2:
      return replace(value_near(text, here), " " + edge);
    case 3:
      return replace(value_near(text, here), value_near(donor, there));
    case 4:
      return replace(value_near(text, here), " " + std::string(word_near(donor, there)));
    case 5:
      return replace(line_near(text, here), "");
    default:
      return replace(line_near(text, here).substr(0, 0), line_near(donor, there));
  }
}

}  // namespace unwedge::fuzz
