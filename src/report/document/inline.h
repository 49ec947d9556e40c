#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace unwedge::report {

/// Text is for a terminal, where a report is brief and ends with its answer. Markdown and HTML are pages,
/// which stand alone and begin with it.
enum class Medium { Terminal, Page };

enum class Tone { Neutral, Good, Warning, Bad };

/// A verdict, or its like.
struct Status {
  std::string word;
  Tone tone = Tone::Neutral;
};

struct Inline {
  enum class Style { Plain, Code, Strong, Badge, Link };

  std::string text;
  Style style = Style::Plain;
  Tone tone = Tone::Neutral;  ///< Of a Badge.
  std::string target;         ///< Of a Link. It is ours, and never the user's text.
  std::optional<Medium> only;
};

/// The words of a paragraph, a title or a cell. Any string converts to it, and + joins two.
struct Text {
  Text() = default;
  Text(std::string plain) : parts{{std::move(plain)}} {}
  Text(std::string_view plain) : Text(std::string(plain)) {}
  Text(const char* plain) : Text(std::string(plain)) {}
  explicit Text(Inline part) : parts{std::move(part)} {}

  /// The parts that the medium shows, with plain neighbours joined and none empty.
  std::vector<Inline> shown_in(Medium medium) const;
  std::string plain(Medium medium) const;

  std::vector<Inline> parts;
};

Text operator+(Text first, const Text& second);

Text code(std::string text);
Text strong(std::string text);
Text badge(Status status);
Text link_to(std::string target, std::string text);
/// What stands between backticks is code. A terminal keeps the backticks.
Text prose(std::string_view text);

Text on_page(Text text);
Text in_terminal(Text text);

}  // namespace unwedge::report
