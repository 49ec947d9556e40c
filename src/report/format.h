#pragma once

#include <any>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge::report {

template <class Result>
using Writer = std::string (*)(const Result&);

/// A Writer for each type of result that a format can write. One for Document serves every result that has a
/// `document_of`.
using Writers = std::vector<std::any>;

/// Picks the overload for that result.
template <class Result>
std::any writer(Writer<Result> write) {
  return write;
}

struct Format {
  std::vector<std::string> names;  ///< As --format takes them, the full one first.
  std::vector<std::string> extensions;
  Writers writers;

  /// Null if it has none.
  template <class Result>
  Writer<Result> writer_for() const {
    for (const std::any& each : writers) {
      if (const auto* write = std::any_cast<Writer<Result>>(&each)) return *write;
    }
    return nullptr;
  }
};

const std::vector<Format>& all_formats();
/// Throws InternalError, since --format takes no other name.
const Format& format_named(std::string_view name);

}  // namespace unwedge::report
