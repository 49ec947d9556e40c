#pragma once

#include <string>

#include "commands/fix/result.h"

namespace unwedge::report {

/// Control characters are spelt out. Tabs and line ends stay, so that the diff still applies.
std::string printable_diff(const Proposal& proposal);

}  // namespace unwedge::report
