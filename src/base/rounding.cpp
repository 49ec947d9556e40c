#include "base/rounding.h"

#include <fmt/core.h>

#include "base/duration.h"

namespace unwedge {

std::int64_t round_number(std::int64_t span, std::int64_t parts) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const std::int64_t digit : {1, 2, 5}) {
      if (digit * power >= (span + parts - 1) / parts) return digit * power;
    }
  }
}

std::int64_t round_duration(std::int64_t span, std::int64_t parts) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  constexpr std::int64_t kDay = 86'400 * kSecond;
  const std::int64_t least = (span + parts - 1) / parts;
  if (least <= 10 * kSecond) return round_number(span, parts);
  for (const std::int64_t seconds :
       {15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10'800, 21'600, 43'200}) {
    if (seconds * kSecond >= least) return seconds * kSecond;
  }
  return round_number((least + kDay - 1) / kDay, 1) * kDay;
}

std::string rough_duration(std::int64_t nanoseconds) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  if (nanoseconds >= 60 * kSecond - kSecond / 20) {
    const std::int64_t unit = nanoseconds >= 3600 * kSecond ? 60 * kSecond : kSecond;
    return duration_text((nanoseconds + unit / 2) / unit * unit);
  }
  auto amount = static_cast<double>(nanoseconds);
  for (const char* unit : {"ns", "us", "ms"}) {
    if (nanoseconds > 0 && amount < 999.5) return fmt::format("{:.3g}{}", amount, unit);
    amount /= 1000;
  }
  return fmt::format("{:.3g}s", amount);
}

std::int64_t shown_time(std::int64_t time, std::int64_t length) {
  const std::int64_t unit = length >= 20'000'000 ? 1'000'000 : length >= 20'000 ? 1'000 : 1;
  return time / unit * unit;
}

}  // namespace unwedge
