#include "kubernetes/audit/timestamp.h"

#include <fmt/core.h>

namespace unwedge::kubernetes::audit {
namespace {

bool is_decimal(char c) {
  return c >= '0' && c <= '9';
}

/// In the layout, 0 stands for any digit.
bool begins_like(std::string_view text, std::string_view layout) {
  if (text.size() < layout.size()) return false;
  for (std::size_t at = 0; at < layout.size(); ++at) {
    if (layout[at] == '0' ? !is_decimal(text[at]) : text[at] != layout[at]) return false;
  }
  return true;
}

int decimal_at(std::string_view text, std::size_t at, std::size_t digits = 2) {
  int value = 0;
  for (const char digit : text.substr(at, digits)) value = 10 * value + (digit - '0');
  return value;
}

}  // namespace

std::optional<Time> parse_time(std::string_view text) {
  using namespace std::chrono;
  constexpr std::string_view kLayout = "0000-00-00T00:00:00";
  if (!begins_like(text, kLayout)) return std::nullopt;
  const year_month_day date = year(decimal_at(text, 0, 4)) / decimal_at(text, 5) / decimal_at(text, 8);
  if (!date.ok() || decimal_at(text, 11) > 23 || decimal_at(text, 14) > 59 || decimal_at(text, 17) > 60)
    return std::nullopt;
  Time time = sys_days(date).time_since_epoch() + hours(decimal_at(text, 11)) +
              minutes(decimal_at(text, 14)) + seconds(decimal_at(text, 17));
  text.remove_prefix(kLayout.size());
  if (begins_like(text, ".0")) {
    text.remove_prefix(1);
    for (Time unit = milliseconds(100); begins_like(text, "0"); unit /= 10) {
      time += unit * decimal_at(text, 0, 1);
      text.remove_prefix(1);
    }
  }
  if (text == "Z") return time;
  if (text.size() != 6 || !(begins_like(text, "+00:00") || begins_like(text, "-00:00"))) return std::nullopt;
  const Time offset = hours(decimal_at(text, 1)) + minutes(decimal_at(text, 4));
  return text[0] == '+' ? time - offset : time + offset;
}

std::string time_text(Time time) {
  using namespace std::chrono;
  const days whole_days = floor<days>(time);
  const year_month_day date{sys_days(whole_days)};
  const hh_mm_ss clock(time - whole_days);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

}  // namespace unwedge::kubernetes::audit
