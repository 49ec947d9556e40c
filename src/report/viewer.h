#pragma once

#include <string_view>
#include <vector>

namespace unwedge::report {

/// A script or a style sheet of report/viewer/, built into the binary.
struct ViewerFile {
  std::string_view name;
  std::string_view text;
};

/// Sorted by name. cmake/Embed.cmake writes the definition.
std::vector<ViewerFile> viewer_files();

}  // namespace unwedge::report
