#include "report/document/markup.h"

#include <algorithm>
#include <array>

#include "base/diagnostic.h"

namespace unwedge::report {
namespace {

struct Escape {
  std::string_view from;
  std::string_view to;
};

constexpr std::array<Escape, 6> kEscapes = {{{"&", "&amp;"},
                                             {"<", "&lt;"},
                                             {">", "&gt;"},
                                             {"\"", "&quot;"},
                                             {"\xEF\xBF\xBE", "\\ufffe"},
                                             {"\xEF\xBF\xBF", "\\uffff"}}};

void append_line(std::string& markup, std::string_view line) {
  while (!line.empty()) {
    const auto* const escape = std::ranges::find_if(
        kEscapes, [&](const Escape& candidate) { return line.starts_with(candidate.from); });
    const bool is_plain = escape == kEscapes.end();
    markup += is_plain ? line.substr(0, 1) : escape->to;
    line.remove_prefix(is_plain ? 1 : escape->from.size());
  }
}

}  // namespace

std::string markup_text(std::string_view text, std::string_view kept) {
  std::string markup;
  for (std::size_t end = text.find_first_of(kept); end != std::string_view::npos;
       end = text.find_first_of(kept)) {
    append_line(markup, printable(text.substr(0, end)));
    markup += text[end];
    text.remove_prefix(end + 1);
  }
  append_line(markup, printable(text));
  return markup;
}

}  // namespace unwedge::report
