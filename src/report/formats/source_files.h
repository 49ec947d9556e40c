#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"

namespace unwedge::report {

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
