#pragma once

#include <string_view>

#include "commands/conform/result.h"

namespace unwedge::report {

/// "conforms", "diverges", "incomplete", or the verdict of a finding that is certain.
std::string_view verdict_of(const Conformance& conformance);

}  // namespace unwedge::report
