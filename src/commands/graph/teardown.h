#pragma once

// A `needs` says which of two components must be torn down first. If its condition holds at the start, the
// step relies on the other component as it is, and that must outlast it. If not, the step waits for the
// other to change, and that goes first. An order exists exactly if these constraints have no cycle, and then
// a shortest cycle is a smallest set of them that rules every order out.

#include <optional>
#include <vector>

#include "commands/graph/result.h"
#include "system/system.h"

namespace unwedge {

/// `shown_as` gives the instance that each is counted as a part of. Absent if no `needs` joins two of those.
std::optional<TeardownOrder> teardown_of(const System& system, const std::vector<const Step*>& steps,
                                         const Table<InstanceId, InstanceId>& shown_as);

}  // namespace unwedge
