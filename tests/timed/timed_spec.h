#pragma once

#include <cstdint>
#include <string>

namespace unwedge::testing {

/// A small spec of races, retry loops and timers, with delays of a few nanoseconds. Nothing in it is invalid,
/// unless time stands still. It has one member to a line.
std::string random_timed_spec(std::uint64_t seed);

}  // namespace unwedge::testing
