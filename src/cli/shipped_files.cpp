#include "cli/shipped_files.h"

#include <filesystem>

namespace unwedge::cli {

std::optional<std::string> shipped_files_folder() {
  std::error_code failure;
  // No prefix is built in, so an installation can be moved.
  const std::filesystem::path binary = std::filesystem::read_symlink("/proc/self/exe", failure);
  if (failure) return std::nullopt;
  for (const char* way : {UNWEDGE_BIN_TO_DATA, ".."}) {
    const std::filesystem::path folder = std::filesystem::canonical(binary.parent_path() / way, failure);
    if (!failure && std::filesystem::exists(folder / "examples/kmm-drain.uw", failure))
      return folder.string();
  }
  return std::nullopt;
}

}  // namespace unwedge::cli
