#pragma once

// What the API server does to a stored object, for the writes whose response does not show it.

#include "kubernetes/audit/body.h"
#include "kubernetes/audit/write.h"

namespace unwedge::kubernetes::audit {

/// The server removes an object in the write that leaves it terminating, with no grace and no finalizer.
bool is_released(const Body& object);

/// Brings what is known of an object up to date with a write that succeeded. Returns whether it still exists.
bool store(const Write& write, Body& object);

}  // namespace unwedge::kubernetes::audit
