#include "report/markdown_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/diagnostic.h"
#include "base/phrases.h"
#include "report/phrases.h"
#include "report/shorten.h"

namespace unwedge::report {
namespace {

constexpr std::array<MarkdownPage::Detail, 5> kDetails = {
    {{400, 40, 4000}, {100, 30, 1000}, {30, 16, 400}, {12, 10, 250}, {8, 0, 200}}};

constexpr std::string_view kShortened =
    "_Shortened to fit in a GitHub issue. The text, HTML and JSON formats have the rest._\n";
constexpr std::string_view kCut =
    "_Shortened to fit in a GitHub issue, and the end is left out. The text, HTML and JSON formats have "
    "it._\n";

bool is_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

bool needs_backslash(std::string_view before, char letter, std::string_view after) {
  if (letter == '_') {
    return before.empty() || after.empty() || !is_word(before.back()) || !is_word(after.front());
  }
  if (letter == '&') return !after.empty() && is_word(after.front());
  const bool may_start_block = before.find_first_not_of("0123456789") == std::string_view::npos;
  return std::string_view("\\`*[]<>~$#").find(letter) != std::string_view::npos ||
         (may_start_block && std::string_view("-+=.)").find(letter) != std::string_view::npos);
}

/// A run of backticks that is longer than any in the text.
std::string backticks_around(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string backticks(least, '`');
  return backticks;
}

std::string table_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += ' ';
    for (const char letter : cell) row += letter == '|' ? "\\|" : std::string(1, letter);
    row += " |";
  }
  return row;
}

}  // namespace

std::string MarkdownPage::fitted(std::size_t most_bytes, const std::function<void(MarkdownPage&)>& write) {
  std::string text;
  for (const Detail& detail : kDetails) {
    MarkdownPage page(detail);
    write(page);
    text.clear();
    bool is_whole = true;
    for (const std::string& block : page.blocks_) {
      is_whole = text.size() + block.size() + 2 + kCut.size() <= most_bytes;
      if (!is_whole) break;
      text += block + "\n\n";
    }
    if (!is_whole) continue;
    if (&detail != &kDetails.front()) return text.append(kShortened);
    if (!text.empty()) text.pop_back();
    return text;
  }
  return kCut.size() <= most_bytes ? text.append(kCut) : "";
}

std::string MarkdownPage::text(std::string_view plain) const {
  const std::string safe = printable(clipped(plain, detail_.characters));
  const std::string_view all =
      std::string_view(safe).substr(std::min(safe.find_first_not_of(' '), safe.size()));
  std::string markdown;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::string_view after = all.substr(at + 1);
    if (needs_backslash(all.substr(0, at), all[at], after)) markdown += '\\';
    markdown += all[at];
    // GitHub looks for mentions, issue numbers and emoji after the Markdown is read, so a backslash is no
    // help. A comment splits the word, and unlike a hidden character it is not copied with the text.
    const bool may_link =
        all[at] == '@' || all[at] == '#' || (all[at] == ':' && after.find(':') < after.find(' '));
    if (may_link && !after.empty() && after.front() != ' ') markdown += "<!-- -->";
  }
  return markdown;
}

std::string MarkdownPage::code(std::string_view plain) const {
  const std::string safe = printable(clipped(plain, detail_.characters));
  if (safe.empty()) return "";
  const bool needs_padding = safe.starts_with('`') || safe.ends_with('`') || safe.starts_with(' ');
  return fmt::format("{0}{1}{2}{1}{0}", backticks_around(safe, 1), needs_padding ? " " : "", safe);
}

void MarkdownPage::heading(int level, const std::string& title) {
  block(std::string(level, '#') + " " + title);
}

void MarkdownPage::list(const std::vector<std::string>& items) {
  std::string lines;
  for (const auto [index, left_out] : without_middle(items.size(), detail_.rows)) {
    if (left_out > 0) lines += fmt::format("\n- _{} left out_", counted(left_out, "line"));
    lines += "\n- " + items[index];
  }
  if (!lines.empty()) block(lines.substr(1));
}

void MarkdownPage::text_list(std::vector<std::string> lines) {
  for (std::string& line : lines) line = text(line);
  list(lines);
}

void MarkdownPage::table(const std::vector<std::vector<std::string>>& rows) {
  std::string lines = table_row(rows.front()) + "\n" + table_row({rows.front().size(), "---"});
  for (std::size_t index = 1; index < rows.size(); ++index) lines += "\n" + table_row(rows[index]);
  block(std::move(lines));
}

void MarkdownPage::fence(std::string_view language, const std::string& body) {
  block(fmt::format("{0}{1}\n{2}{3}{0}", backticks_around(body, 3), language, body,
                    body.ends_with('\n') ? "" : "\n"));
}

}  // namespace unwedge::report
