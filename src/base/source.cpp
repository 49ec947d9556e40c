#include "base/source.h"

#include <algorithm>

#include "base/encoding.h"

namespace unwedge {

std::string file_and_line(const Location& location) {
  return location.file + ":" + std::to_string(location.line);
}

FileId Sources::add(std::string path, std::string text, FileOrigin origin) {
  std::vector<std::uint32_t> line_starts{0};
  for (std::uint32_t offset = 0; offset < text.size(); ++offset) {
    const bool ends_line = text[offset] == '\n' || (text[offset] == '\r' && text[offset + 1] != '\n');
    if (ends_line) line_starts.push_back(offset + 1);
  }
  files_.push_back({std::move(path), std::move(text), std::move(line_starts), origin});
  return FileId(files_.size() - 1);
}

std::size_t Sources::line_index(Span span) const {
  const auto& starts = files_[span.file.index].line_starts;
  return std::ranges::upper_bound(starts, span.begin) - starts.begin() - 1;
}

Location Sources::locate(Span span) const {
  const std::size_t line = line_index(span);
  const Span before{span.file, files_[span.file.index].line_starts[line], span.begin};
  return {path(span.file), static_cast<int>(line) + 1, character_count(text(before)) + 1};
}

std::string_view Sources::line_text(Span span) const {
  const std::string_view rest = text(span.file).substr(files_[span.file.index].line_starts[line_index(span)]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

}  // namespace unwedge
