#pragma once

// Numbers and durations, rounded for people. Durations are in nanoseconds.

#include <cstdint>
#include <string>

namespace unwedge {

/// The least of 1, 2 and 5 times a power of ten, or of the round parts of a minute or a day, that divides
/// the span into at most that many parts.
std::int64_t round_duration(std::int64_t span, std::int64_t parts);
std::int64_t round_number(std::int64_t span, std::int64_t parts);

/// To about three digits: "1.25s", "14m36s".
std::string rough_duration(std::int64_t nanoseconds);
/// Without the digits that mean nothing in a run of that length.
std::int64_t shown_time(std::int64_t time, std::int64_t length);

}  // namespace unwedge
