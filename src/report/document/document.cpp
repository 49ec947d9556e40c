#include "report/document/document.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace unwedge::report {

Block page_only(Blocks blocks) {
  return MediumSpecific{Medium::Page, std::move(blocks)};
}

Block terminal_only(Blocks blocks) {
  return MediumSpecific{Medium::Terminal, std::move(blocks)};
}

void append(Blocks& blocks, Blocks more) {
  std::ranges::move(more, std::back_inserter(blocks));
}

Paragraph labelled(const std::string& label, Text text) {
  return {.text = std::move(text), .label = strong(label) + " "};
}

Paragraph unwrapped(Text text) {
  return {.label = std::move(text)};
}

List list_of(const std::vector<std::string>& lines, List::Marker marker) {
  List list{.marker = marker};
  for (const std::string& line : lines) list.items.push_back({line});
  return list;
}

List list_of(const Definitions& definitions) {
  List list;
  for (const auto& [term, description] : definitions.entries)
    list.items.push_back({description.plain(Medium::Page).empty() ? term : term + ": " + description});
  return list;
}

}  // namespace unwedge::report
