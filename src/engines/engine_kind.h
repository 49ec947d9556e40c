#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace unwedge {

/// What decided a verdict.
enum class EngineKind { Explicit, Symbolic, Runs, Timed, Smt };

constexpr std::string_view name_of(EngineKind engine) {
  constexpr std::array<std::string_view, 5> kNames = {"explicit", "symbolic", "runs", "timed", "smt"};
  return kNames[static_cast<std::size_t>(engine)];
}

}  // namespace unwedge
