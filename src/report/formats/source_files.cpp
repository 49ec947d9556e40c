#include "report/formats/source_files.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "language/lexer.h"
#include "language/library.h"

namespace unwedge::report {
namespace {

namespace fs = std::filesystem;

std::string source_text(const std::string& file) {
  if (const auto path = library_path(file)) {
    for (const LibraryFile& candidate : library_files()) {
      if (std::string(candidate.name) + ".uw" == *path) return std::string(candidate.text);
    }
  }
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return "";
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return to_utf8(bytes.str());
}

}  // namespace

std::string uri_of(const std::string& file) {
  fs::path path = fs::path(file).lexically_normal();
  if (std::error_code ignored; path.is_absolute()) {
    const fs::path relative = path.lexically_relative(fs::current_path(ignored));
    if (!relative.empty() && *relative.begin() != "..") path = relative;
  }
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.string()) {
    const bool is_plain =
        std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-' || byte == '_' || byte == '~';
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

std::optional<std::string> SourceLines::at(const Location& location) {
  const auto [entry, is_new] = files_.try_emplace(location.file);
  std::vector<std::string>& lines = entry->second;
  if (is_new) {
    std::istringstream text(source_text(location.file));
    for (std::string line; std::getline(text, line);) lines.push_back(line.substr(0, line.find('\r')));
  }
  if (location.line < 1 || location.line > std::ssize(lines)) return std::nullopt;
  return lines[location.line - 1];
}

}  // namespace unwedge::report
