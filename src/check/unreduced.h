#pragma once

#include <memory>

#include "explore/exploration.h"

namespace unwedge {

/// The same system searched again with no reduction. Null if that has more than `most_states`, is likely to
/// by far, or meets a limit.
std::unique_ptr<Exploration> explore_unreduced_if_small(const Exploration& reduced, ExploreOptions options,
                                                        std::size_t most_states);

}  // namespace unwedge
