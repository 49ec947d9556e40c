#pragma once

#include <array>

#include "engines/explicit/layout.h"

namespace unwedge {

constexpr std::size_t kLaneGroups = 8;

/// One bit for each state of a batch.
using LaneMask = std::array<Word, kLaneGroups>;

inline bool has_lane(const LaneMask& mask, std::size_t lane) {
  return ((mask[lane / kWordBits] >> (lane % kWordBits)) & 1) != 0;
}

}  // namespace unwedge
