#include "cli/machine.h"

#include <unistd.h>

#include <fstream>
#include <string>

#include "support/catch.h"

namespace unwedge::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMebibyte = 1 << 20;

/// A folder that stands for /, on a machine with 64 MiB available.
class FakeRoot {
 public:
  explicit FakeRoot(const std::string& cgroups) {
    write("proc/meminfo", "MemTotal: 999999 kB\nMemAvailable: 65536 kB\n");
    write("proc/self/cgroup", cgroups);
  }
  FakeRoot(const FakeRoot&) = delete;
  FakeRoot& operator=(const FakeRoot&) = delete;
  ~FakeRoot() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  void write(const std::string& file, const std::string& text) const {
    fs::create_directories((path / file).parent_path());
    std::ofstream(path / file) << text;
  }

  const fs::path path = fs::temp_directory_path() / ("unwedge-root-" + std::to_string(getpid()));
};

TEST_CASE("a cgroup without limits leaves the machine's") {
  const FakeRoot root("0::/job\n");
  const unsigned cores = usable_cores(root.path);
  root.write("sys/fs/cgroup/job/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  CHECK(usable_memory(root.path) == 64 * kMebibyte);
  CHECK(usable_cores(root.path) == cores);
}

TEST_CASE("the tightest version 2 limit on the way up applies") {
  const FakeRoot root("0::/pod/container\n");
  root.write("sys/fs/cgroup/pod/memory.max", std::to_string(16 * kMebibyte));
  root.write("sys/fs/cgroup/pod/container/memory.max", std::to_string(32 * kMebibyte));
  root.write("sys/fs/cgroup/other/memory.max", std::to_string(kMebibyte));
  root.write("sys/fs/cgroup/pod/cpu.max", "50000 100000\n");
  CHECK(usable_memory(root.path) == 16 * kMebibyte);
  CHECK(usable_cores(root.path) == 1);
}

TEST_CASE("a container that sees its version 1 cgroup as the root finds its limits") {
  const FakeRoot root("5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", std::to_string(8 * kMebibyte));
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  CHECK(usable_memory(root.path) == 8 * kMebibyte);
  CHECK(usable_cores(root.path) == 1);
}

}  // namespace
}  // namespace unwedge::cli
