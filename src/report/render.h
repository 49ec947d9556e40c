#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "report/document/document.h"
#include "report/format.h"
#include "report/results/documents.h"

namespace unwedge::report {

template <class Result>
concept HasDocument = requires(const Result& result) { document_of(result); };

/// Those that can write this type of result, in the order of the table.
template <class Result>
std::vector<const Format*> formats_for() {
  std::vector<const Format*> formats;
  for (const Format& format : all_formats()) {
    if (format.writer_for<Result>() || (HasDocument<Result> && format.writer_for<Document>()))
      formats.push_back(&format);
  }
  return formats;
}

/// Throws InputError if the format is not one of those.
template <class Result>
std::string render(const Result& result, std::string_view format_name, bool is_verbose = false) {
  const Format& format = format_named(format_name);
  if (const auto write = format.writer_for<Result>()) return write(result);
  if constexpr (HasDocument<Result>) {
    if (const auto write = format.writer_for<Document>()) {
      Document document = document_of(result);
      document.is_verbose = is_verbose;
      return write(document);
    }
  }
  throw InputError("usage", "this result cannot be written as '" + std::string(format_name) + "'");
}

}  // namespace unwedge::report
