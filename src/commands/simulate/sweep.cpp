#include "commands/simulate/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "base/diagnostic.h"
#include "base/duration.h"
#include "base/rounding.h"

namespace unwedge::simulate {
namespace {

constexpr std::int64_t kMostValues = 1000;

[[noreturn]] void refuse_sweep(const std::string& values, const std::string& reason) {
  throw InputError("usage", fmt::format("--sweep cannot go over '{}': {}", values, reason),
                   "write a range such as 1..8, 20m..40m or 20m..40m:30s, or a list such as 1s,5s,1m");
}

std::optional<std::int64_t> parse_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc() && end == text.data() + text.size();
  return is_whole && Range{-kLongestTime, kLongestTime}.contains(number) ? std::optional(number)
                                                                         : std::nullopt;
}

std::vector<std::string> values_in_range(const std::string& text) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const bool is_number = parse_number(text.substr(0, dots)).has_value();
  const auto parse = is_number ? parse_number : parse_duration;
  const auto first = parse(text.substr(0, dots));
  const auto last = parse(text.substr(dots + 2, colon - dots - 2));
  if (!first || !last) refuse_sweep(text, "its ends must both be whole numbers, or both durations");
  if (*last < *first) refuse_sweep(text, "it ends before it begins");
  const auto step = colon < text.size() ? parse(text.substr(colon + 1))
                    : is_number         ? round_number(*last - *first, 20)
                                        : round_duration(*last - *first, 20);
  if (!step || *step <= 0) refuse_sweep(text, "its step must be of the same kind, and more than zero");
  if ((*last - *first) / *step >= kMostValues)
    refuse_sweep(text, fmt::format("that is more than {} values", kMostValues));
  std::vector<std::string> values;
  const auto add = [&](std::int64_t value) {
    values.push_back(is_number ? std::to_string(value) : duration_text(value));
  };
  for (std::int64_t value = *first; value < *last; value += *step) add(value);
  add(*last);
  return values;
}

}  // namespace

Sweep parse_sweep(const std::string& name, const std::string& values) {
  if (values.find("..") != std::string::npos) return {name, values_in_range(values)};
  Sweep sweep{name};
  std::istringstream list(values);
  for (std::string value; std::getline(list >> std::ws, value, ',');) {
    if (std::ranges::count(sweep.values, value) > 0)
      refuse_sweep(values, fmt::format("it has '{}' twice", value));
    sweep.values.push_back(value);
  }
  if (sweep.values.empty()) refuse_sweep(values, "it has no value");
  return sweep;
}

Time parse_horizon(const std::string& text) {
  const auto horizon = parse_duration(text);
  if (!horizon)
    throw InputError("usage", fmt::format("the horizon cannot be '{}'", text),
                     "give a duration, such as 20m or 12h");
  return std::min(*horizon, kLongestTime);
}

}  // namespace unwedge::simulate
