#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/format/pieces.h"

namespace unwedge::syntax {

/// Lays out a file that parses. It stops early once the text is longer than a spec file may be.
std::string print(std::vector<Piece> pieces, std::string_view line_end);

}  // namespace unwedge::syntax
