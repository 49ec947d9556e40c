#include "kubernetes/audit/json_lines.h"

#include <fmt/core.h>

#include <algorithm>

namespace unwedge::kubernetes::audit {
namespace {

static_assert(LineReader::kPadding >= simdjson::SIMDJSON_PADDING);

/// The length of the string that the text begins with, with its quotes.
std::size_t string_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// JSON's numbers have no limit, and the parser's have 64 bits. A test compares a scalar as text in any case.
std::string with_large_numbers_quoted(std::string_view rest) {
  constexpr std::size_t kDigitsThatAlwaysFit = 18;
  std::string line;
  while (!rest.empty()) {
    const bool is_number = rest[0] == '-' || (rest[0] >= '0' && rest[0] <= '9');
    const std::size_t length = is_number        ? rest.find_first_not_of("0123456789+-.eE")
                               : rest[0] == '"' ? string_length(rest)
                                                : 1;
    const std::string_view token = rest.substr(0, length);
    rest.remove_prefix(token.size());
    const bool is_large = is_number && (token.size() > kDigitsThatAlwaysFit ||
                                        token.find_first_of("eE") != std::string_view::npos);
    const std::string_view quote = is_large ? "\"" : "";
    line.append(quote).append(token).append(quote);
  }
  return line;
}

}  // namespace

std::string_view text_of(const Json& json) {
  std::string_view text;
  return json.get(text) == simdjson::SUCCESS ? text : "";
}

Json JsonLines::parse(std::string_view line) {
  Json json = parser_.parse(line.data(), line.size(), false);
  if (json.error() == simdjson::SUCCESS) return json;
  const std::string mended = with_large_numbers_quoted(line);
  return parser_.parse(mended.data(), mended.size(), true);
}

std::optional<Json> JsonLines::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (line->find_first_not_of(" \t\r") == std::string_view::npos) continue;
    line_bytes_ = line->size();
    if (Json json = parse(*line); json.error() == simdjson::SUCCESS) return json;
    has_cut_line_ = lines_.lacks_line_end() && line->starts_with('{');
    if (!has_cut_line_) lines_.refuse("is not JSON", "a log has one event on each line; `jq -c` makes it so");
  }
  return std::nullopt;
}

Time JsonLines::time_of(const Json& json, std::string_view member) const {
  const std::optional<Time> time = parse_time(text_of(json[member]));
  if (!time) lines_.refuse(fmt::format("has no {} in the form of RFC 3339", member));
  return *time;
}

}  // namespace unwedge::kubernetes::audit
