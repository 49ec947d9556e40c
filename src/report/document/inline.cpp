#include "report/document/inline.h"

namespace unwedge::report {
namespace {

Text only_in(Medium medium, Text text) {
  text.parts = text.shown_in(medium);
  for (Inline& part : text.parts) part.only = medium;
  return text;
}

}  // namespace

std::vector<Inline> Text::shown_in(Medium medium) const {
  std::vector<Inline> shown;
  for (const Inline& part : parts) {
    if (part.text.empty() || part.only.value_or(medium) != medium) continue;
    if (part.style == Inline::Style::Plain && !shown.empty() && shown.back().style == part.style) {
      shown.back().text += part.text;
    } else {
      shown.push_back(part);
    }
  }
  return shown;
}

std::string Text::plain(Medium medium) const {
  std::string text;
  for (const Inline& part : shown_in(medium)) text += part.text;
  return text;
}

Text operator+(Text first, const Text& second) {
  first.parts.insert(first.parts.end(), second.parts.begin(), second.parts.end());
  return first;
}

Text code(std::string text) {
  return Text(Inline{std::move(text), Inline::Style::Code});
}

Text strong(std::string text) {
  return Text(Inline{std::move(text), Inline::Style::Strong});
}

Text badge(Status status) {
  return Text(Inline{std::move(status.word), Inline::Style::Badge, status.tone});
}

Text link_to(std::string target, std::string text) {
  return Text(Inline{.text = std::move(text), .style = Inline::Style::Link, .target = std::move(target)});
}

Text prose(std::string_view text) {
  const Text backtick = in_terminal("`");
  Text whole;
  while (true) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return std::move(whole) + text;
    const std::string quoted(text.substr(open + 1, close - open - 1));
    whole = std::move(whole) + text.substr(0, open) + backtick + code(quoted) + backtick;
    text.remove_prefix(close + 1);
  }
}

Text on_page(Text text) {
  return only_in(Medium::Page, std::move(text));
}

Text in_terminal(Text text) {
  return only_in(Medium::Terminal, std::move(text));
}

}  // namespace unwedge::report
