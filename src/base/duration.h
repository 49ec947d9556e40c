#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace unwedge {

/// In nanoseconds: about 73 years, which leaves room to add a few.
constexpr std::int64_t kLongestDuration = (std::int64_t{1} << 61) - 1;

/// The nanoseconds in a duration written as in Go, such as "1m30s" or "1.5s", if it is one and is in range.
std::optional<std::int64_t> parse_duration(std::string_view text);

/// The text that parse_duration reads back, in whole units: "1m30s", "1s500ms".
std::string duration_text(std::int64_t nanoseconds);

}  // namespace unwedge
