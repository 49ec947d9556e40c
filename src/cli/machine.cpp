#include "cli/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <thread>
#include <vector>

namespace unwedge::cli {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's cgroup and of those above it, for version 2 and for a version 1 controller.
std::vector<fs::path> cgroup_folders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// The positive number in the given place of a file. A limit of "max" or -1 is none.
std::optional<std::size_t> number_in(const fs::path& file, int place = 0) {
  std::ifstream stream(file);
  long long number = 0;
  while (place-- >= 0) stream >> number;
  return stream && number > 0 ? std::optional<std::size_t>(number) : std::nullopt;
}

std::size_t available_memory(const fs::path& root) {
  std::ifstream stream(root / "proc/meminfo");
  for (std::string word; stream >> word;) {
    std::size_t kibibytes = 0;
    if (word == "MemAvailable:" && stream >> kibibytes) return kibibytes * 1024;
  }
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

}  // namespace

unsigned usable_cores(const fs::path& root) {
  std::size_t cores = std::thread::hardware_concurrency();
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  const auto limit_to = [&](std::optional<std::size_t> quota, std::optional<std::size_t> period) {
    if (quota && period) cores = std::min(cores, (*quota + *period - 1) / *period);
  };
  for (const fs::path& folder : cgroup_folders(root, "cpu")) {
    limit_to(number_in(folder / "cpu.max"), number_in(folder / "cpu.max", 1));
    limit_to(number_in(folder / "cpu.cfs_quota_us"), number_in(folder / "cpu.cfs_period_us"));
  }
  return static_cast<unsigned>(std::max<std::size_t>(cores, 1));
}

std::size_t usable_memory(const fs::path& root) {
  std::size_t bytes = available_memory(root);
  for (const fs::path& folder : cgroup_folders(root, "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      bytes = std::min(bytes, number_in(folder / file).value_or(bytes));
    }
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    // Address space goes faster than memory: on threads' stacks, and on two tables while one grows.
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<std::size_t>(bytes, limit.rlim_cur / 2);
  }
  return bytes;
}

}  // namespace unwedge::cli
