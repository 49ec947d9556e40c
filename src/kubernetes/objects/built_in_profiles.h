#pragma once

#include <vector>

#include "language/library.h"

namespace unwedge::kubernetes {

/// The files of profiles/. cmake/Embed.cmake writes the definition.
std::vector<LibraryFile> built_in_profiles();

}  // namespace unwedge::kubernetes
