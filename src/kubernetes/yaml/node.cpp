#include "kubernetes/yaml/node.h"

#include <algorithm>
#include <charconv>

namespace unwedge::kubernetes {

const Node& Node::operator[](std::string_view name) const {
  static const Node kAbsent;
  for (const Node& entry : entries()) {
    if (entry.key == name) return entry;
  }
  return kAbsent;
}

const Node& Node::at(std::string_view path) const {
  const std::size_t dot = path.find('.');
  const Node& first = (*this)[path.substr(0, dot)];
  return dot == std::string_view::npos ? first : first.at(path.substr(dot + 1));
}

Node* Node::find(std::string_view name) {
  const auto found = std::ranges::find(children, name, &Node::key);
  return kind == Kind::Mapping && found != children.end() ? &*found : nullptr;
}

std::span<const Node> Node::items() const {
  return kind == Kind::Sequence ? std::span(children) : std::span<const Node>();
}

std::span<const Node> Node::entries() const {
  return kind == Kind::Mapping ? std::span(children) : std::span<const Node>();
}

std::vector<std::string> Node::strings() const {
  std::vector<std::string> texts;
  for (const Node& item : items()) texts.push_back(item.text);
  return texts;
}

bool Node::lists(std::string_view wanted) const {
  return std::ranges::any_of(items(), [&](const Node& item) { return item.text == wanted; });
}

std::string Node::text_or(std::string_view fallback) const {
  return text.empty() ? std::string(fallback) : text;
}

std::optional<bool> Node::boolean() const {
  for (const char* word : {"true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"}) {
    if (text == word) return true;
  }
  for (const char* word : {"false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF"}) {
    if (text == word) return false;
  }
  return std::nullopt;
}

std::optional<std::int64_t> Node::integer() const {
  std::string digits = text;
  std::erase(digits, '_');
  std::string_view rest = digits;
  const bool negative = rest.starts_with('-');
  if (negative || rest.starts_with('+')) rest.remove_prefix(1);
  // On its way to JSON, 3.0 becomes 3.
  if (const std::size_t dot = rest.find('.');
      dot != std::string_view::npos && rest.find_first_not_of('0', dot + 1) == std::string_view::npos) {
    rest = rest.substr(0, dot);
  }
  int base = 10;
  if (rest.starts_with("0x") || rest.starts_with("0o") || rest.starts_with("0b")) {
    base = rest[1] == 'x' ? 16 : rest[1] == 'o' ? 8 : 2;
    rest.remove_prefix(2);
  } else if (rest.starts_with('0') && rest.find_first_of("89") == std::string_view::npos) {
    base = 8;
  }
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value, base);
  if (error != std::errc() || end != rest.data() + rest.size()) return std::nullopt;
  return negative ? -std::int64_t{value} : std::int64_t{value};
}

}  // namespace unwedge::kubernetes
