#include "check/unreduced.h"

#include <cmath>

#include "explore/savings.h"

namespace unwedge {

std::unique_ptr<Exploration> explore_unreduced_if_small(const Exploration& reduced, ExploreOptions options,
                                                        std::size_t most_states) {
  if (reduced.limit() || reduced.states() > most_states) return nullptr;
  if (reduced.reductions().symmetry &&
      log_states_represented(*reduced.space()) > std::log10(10 * most_states))
    return nullptr;
  options.reductions = {};
  options.most_states = most_states;
  auto plain = std::make_unique<Exploration>(reduced.system(), options, reduced.budget());
  if (plain->limit()) return nullptr;
  return plain;
}

}  // namespace unwedge
