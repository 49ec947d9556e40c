#pragma once

// Breadth-first search gives shortest paths, but its layers are irregular, and their diagrams may be far
// larger than saturation's. So it gets a bounded try.

#include <optional>

#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "engines/symbolic/transitions.h"
#include "system/finding.h"

namespace unwedge::symbolic {

/// The path to `target` that the explicit engine would give: a shortest one, with ties going by declaration
/// order. Nothing if that takes too much work. A path must exist.
std::optional<Path> try_shortest_path(Encoding& encoding, Transitions& transitions, const Set& from,
                                      const Set& within, const Set& target);

/// That path, or else any.
Path short_path(Encoding& encoding, Transitions& transitions, const Set& from, const Set& within,
                const Set& target);

}  // namespace unwedge::symbolic
