#pragma once

#include <string>
#include <string_view>

#include "commands/conform/result.h"

namespace unwedge::report {

/// "conforms", "diverges", "incomplete", or the verdict of a finding that is certain.
std::string_view verdict_of(const Conformance& told);

/// The format is "text", "json", "markdown" or "md".
std::string render(const Conformance& told, std::string_view format);

}  // namespace unwedge::report
