#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "language/source.h"

namespace unwedge::report {

/// The path within the built-in library, if that is where the file is.
std::optional<std::string> library_path(const std::string& file);

/// A URI reference: relative for a relative path or one under the working directory, else a file: URI.
std::string uri_of(const std::string& file);

/// Looks up the lines that a report points at, reading each file again once.
class SourceLines {
 public:
  /// Absent if the file cannot be read twice, as with standard input.
  std::optional<std::string> at(const Location& location);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace unwedge::report
