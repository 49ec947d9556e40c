#pragma once

#include <array>
#include <string>

#include "explore/budget.h"

namespace unwedge {

/// As report::Incomplete has it.
inline std::string limit_name(Limit limit) {
  constexpr std::array<const char*, 5> kNames = {"timeout", "max-memory", "max-states", "interrupt",
                                                 "engine"};
  return kNames[static_cast<std::size_t>(limit)];
}

}  // namespace unwedge
