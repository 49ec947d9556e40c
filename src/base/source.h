#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.h"

namespace unwedge {

using FileId = Id<struct FileTag>;

/// The bytes [begin, end) of one file.
struct Span {
  FileId file;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend auto operator<=>(const Span&, const Span&) = default;
};

/// Where a span starts, as an editor shows it. Both numbers count from 1, and columns count characters.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;

  friend bool operator==(const Location&, const Location&) = default;
};

/// "kmm.uw:12"
std::string file_and_line(const Location& location);

/// Who wrote a file.
enum class FileOrigin {
  User,
  Library,   ///< The built-in models of operators and tools.
  Platform,  ///< The built-in models of Kubernetes and Linux.
};

/// The text of every file of one spec. Views into it stay valid for as long as it lives.
class Sources {
 public:
  FileId add(std::string path, std::string text, FileOrigin origin = FileOrigin::User);

  std::size_t size() const { return files_.size(); }
  const std::string& path(FileId file) const { return files_[file.index].path; }
  FileOrigin origin(FileId file) const { return files_[file.index].origin; }
  bool is_built_in(FileId file) const { return origin(file) != FileOrigin::User; }
  std::string_view text(FileId file) const { return files_[file.index].text; }
  std::string_view text(Span span) const { return text(span.file).substr(span.begin, span.end - span.begin); }

  Location locate(Span span) const;
  /// The line on which the span starts, without its line end.
  std::string_view line_text(Span span) const;

 private:
  struct File {
    std::string path;
    std::string text;
    std::vector<std::uint32_t> line_starts;
    FileOrigin origin;
  };

  std::size_t line_index(Span span) const;

  std::deque<File> files_;
};

}  // namespace unwedge
