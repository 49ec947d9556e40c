#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace unwedge::kubernetes::audit {

/// Since 1970, in UTC.
using Time = std::chrono::microseconds;

/// RFC 3339, as in 2026-01-31T09:30:00.123456Z.
std::optional<Time> parse_time(std::string_view text);
std::string time_text(Time time);

}  // namespace unwedge::kubernetes::audit
