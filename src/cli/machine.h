#pragma once

#include <cstddef>
#include <filesystem>

namespace unwedge::cli {

// What this process may use, given the machine, its cgroups and its resource limits.
// /proc and /sys are read under `root`.
unsigned usable_cores(const std::filesystem::path& root = "/");
std::size_t usable_memory(const std::filesystem::path& root = "/");

}  // namespace unwedge::cli
