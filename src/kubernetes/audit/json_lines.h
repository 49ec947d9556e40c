#pragma once

// A log that has one JSON value on each line.

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>

#include "kubernetes/audit/lines.h"
#include "kubernetes/audit/timestamp.h"

namespace unwedge::kubernetes::audit {

using Json = simdjson::simdjson_result<simdjson::dom::element>;

/// Empty unless it is a string.
std::string_view text_of(const Json& json);

class JsonLines {
 public:
  explicit JsonLines(LineReader& lines) : lines_(lines) {}

  /// It is valid until the next call. Passes over blank lines, and a last one that is cut. Throws InputError
  /// and LimitReached.
  std::optional<Json> next();
  /// Refuses the line if that member is not a time.
  Time time_of(const Json& json, std::string_view member) const;

  std::size_t line_bytes() const { return line_bytes_; }
  bool has_cut_line() const { return has_cut_line_; }

 private:
  Json parse(std::string_view line);

  LineReader& lines_;
  simdjson::dom::parser parser_;
  std::size_t line_bytes_ = 0;
  bool has_cut_line_ = false;
};

}  // namespace unwedge::kubernetes::audit
