#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace unwedge {

/// Findings come in order of precedence: a check reports the first that applies.
enum class Verdict { Invalid, Violation, Deadlock, Livelock, Starvation, Unreachable, Ok, Incomplete };

constexpr std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 8> kNames = {"invalid",    "violation",   "deadlock", "livelock",
                                                      "starvation", "unreachable", "ok",       "incomplete"};
  return kNames[static_cast<std::size_t>(verdict)];
}

}  // namespace unwedge
