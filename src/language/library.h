#pragma once

#include <optional>
#include <string>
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

/// What stands before a library file's name where it is shown as a path.
inline constexpr std::string_view kLibraryFolder = "<library>/";

/// The path within the built-in library, if that is where the file is.
inline std::optional<std::string> library_path(const std::string& file) {
  return file.starts_with(kLibraryFolder) ? std::optional(file.substr(kLibraryFolder.size())) : std::nullopt;
}

}  // namespace unwedge
