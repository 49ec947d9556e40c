#pragma once

#include <string>
#include <string_view>

#include "commands/library/result.h"

namespace unwedge::report {

/// The formats are text, json and markdown (or md). As text, the whole library is only an index.
std::string render(const LibraryReference& reference, std::string_view format);

}  // namespace unwedge::report
