#include "report/page.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace unwedge::report {

void Page::line(const std::string& lead, std::string_view body) {
  constexpr std::size_t kPageWidth = 110;
  std::string prefix = printable(lead);
  const std::size_t indent = character_count(prefix);
  const std::size_t room = kPageWidth - std::min(indent, kPageWidth / 2);
  const std::string safe = printable(body);
  std::string_view rest = safe;
  do {
    std::size_t cut = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
    if (cut == std::string_view::npos) cut = std::min(rest.find(' '), rest.size());
    text_ += prefix;
    text_ += rest.substr(0, cut);
    while (!text_.empty() && text_.back() == ' ') text_.pop_back();
    text_ += '\n';
    rest.remove_prefix(std::min(cut + 1, rest.size()));
    prefix.assign(indent, ' ');
  } while (!rest.empty());
}

void Page::heading(const std::string& title) {
  text_ += '\n';
  line(title);
}

}  // namespace unwedge::report
