#pragma once

#include <string_view>
#include <vector>

namespace unwedge {

/// A file of model/, built into the binary.
struct LibraryFile {
  std::string_view name;  ///< As `import` names it: "kubernetes/pod".
  std::string_view text;
};

/// Sorted by name. cmake/Embed.cmake writes the definition.
std::vector<LibraryFile> library_files();

}  // namespace unwedge
