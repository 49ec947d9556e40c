#include "cli/output.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace unwedge::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& where, int error) {
  throw InputError("unwritable-output", fmt::format("cannot write {}: {}", where, std::strerror(error)));
}

/// These return errno, or 0.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) text.remove_prefix(written);
  }
  return 0;
}

int write_file(const std::string& path, int flags, std::string_view text) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, text);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

int replace_file(const fs::path& target, std::string_view text) {
  const std::string temporary = (target.parent_path() / fmt::format(".unwedge-{}.tmp", getpid())).string();
  int error = write_file(temporary, O_CREAT | O_EXCL, text);
  if (struct stat old{}; error == 0 && stat(target.c_str(), &old) == 0) chmod(temporary.c_str(), old.st_mode);
  if (error == 0 && std::rename(temporary.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) unlink(temporary.c_str());
  return error;
}

}  // namespace

void write_output(const std::optional<std::string>& path, std::string_view text) {
  if (!path || *path == "-" || *path == "/dev/stdout") {
    if (const int error = write_all(STDOUT_FILENO, text)) fail("to standard output", error);
    return;
  }
  std::error_code failure;
  const bool is_device_or_pipe = fs::exists(*path, failure) && !fs::is_regular_file(*path, failure);
  const fs::path target = fs::weakly_canonical(*path, failure);
  const int error =
      is_device_or_pipe ? write_file(*path, 0, text) : replace_file(failure ? fs::path(*path) : target, text);
  if (error != 0) fail("'" + *path + "'", error);
}

void create_file(const std::string& path, std::string_view text) {
  const int error = write_file(path, O_CREAT | O_EXCL, text);
  if (error == EEXIST) {
    throw InputError("file-exists", fmt::format("'{}' exists already, and was left as it is", path),
                     "name another file");
  }
  if (error == 0) return;
  unlink(path.c_str());
  fail("'" + path + "'", error);
}

void require_writable(const std::optional<std::string>& path, const std::vector<std::string>& inputs) {
  if (!path || *path == "-") return;
  std::error_code ignored;
  bool is_input = fs::path(*path).extension() == ".uw" && fs::exists(*path, ignored);
  for (const std::string& input : inputs) is_input = is_input || fs::equivalent(input, *path, ignored);
  if (is_input)
    throw InputError("usage", fmt::format("--output would overwrite '{}', which is an input", *path));
  if (fs::is_directory(*path, ignored)) fail("'" + *path + "'", EISDIR);
  if (path->empty() || !fs::is_directory(fs::absolute(*path, ignored).parent_path(), ignored)) {
    fail("'" + *path + "'", ENOENT);
  }
}

void print_errors(const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& error : errors) std::fputs(render(error).c_str(), stderr);
}

}  // namespace unwedge::cli
