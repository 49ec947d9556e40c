#pragma once

// A person cannot choose the moment, so a remedy is tried in every state of the end in which it is enabled,
// and the system is then checked afresh from all of those, with the faults that its budgets still allow.

#include <vector>

#include "engines/engine.h"
#include "engines/outcome.h"
#include "explain/explanation.h"
#include "explain/hang.h"

namespace unwedge {

struct Workarounds {
  std::vector<Workaround> found;  ///< Cures first, unsafe ones last.
  bool has_remedies = false;
  bool all_tried = true;  ///< No remedy was passed over for the size of its search.
};

/// The remedies that get the system out of a bad end or, if none does, the pairs that do.
Workarounds find_workarounds(Engine& engine, const Outcome& outcome, const Hang& hang, unsigned threads);

}  // namespace unwedge
