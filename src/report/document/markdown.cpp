#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/capital.h"
#include "base/diagnostic.h"
#include "base/phrases.h"
#include "report/document/diagrams.h"
#include "report/document/markdown_text.h"
#include "report/document/markup.h"
#include "report/document/renderers.h"
#include "report/document/shorten.h"
#include "report/format.h"

namespace unwedge::report {
namespace {

/// GitHub takes 65,536 characters. This is in bytes, and leaves room for a few words of the reporter's own.
constexpr std::size_t kMostIssueBytes = 64'000;

/// How much to show.
struct Detail {
  std::size_t rows;        ///< Of a table or a list.
  std::size_t drawn;       ///< Steps in a diagram. With 0 there are no diagrams.
  std::size_t characters;  ///< Of one name or description.
};

/// Tried in turn. The first is as much as anyone would read, and the last still tells one finding.
constexpr std::array<Detail, 5> kDetails = {
    {{400, 40, 4000}, {100, 30, 1000}, {30, 16, 400}, {12, 10, 250}, {8, 0, 200}}};
/// A table that is cut at its end is an overview, which is worth a screen at any detail.
constexpr std::size_t kFewestOverviewRows = 30;
/// A block that may be clipped has room for a line of source and a caret, beside its message.
constexpr std::size_t kExcerptCharacters = 400;
/// More would make a row of the table taller than its neighbours together.
constexpr std::size_t kMostChangesInCell = 8;

constexpr std::string_view kShortened =
    "_Shortened to fit in a GitHub issue. The text, HTML and JSON formats have the rest._\n";
constexpr std::string_view kCut =
    "_Shortened to fit in a GitHub issue, and the end is left out. The text, HTML and JSON formats have "
    "it._\n";

using Cells = std::vector<std::string>;

std::string table_row(const Cells& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += ' ';
    for (const char letter : cell) row += letter == '|' ? "\\|" : std::string(1, letter);
    row += " |";
  }
  return row;
}

std::string left_out_note(std::size_t count, std::string_view noun) {
  return fmt::format("_{} left out_", counted(count, noun));
}

/// Writes blocks that are each whole, so that a page can end after any of them.
class MarkdownWriter {
 public:
  MarkdownWriter(Detail detail, std::size_t level) : detail_(detail), level_(level) {}

  void write(const Blocks& blocks) {
    for (const Block& block : blocks) std::visit([this](const auto& node) { this->write(node); }, block);
  }

  const std::vector<std::string>& blocks() const { return blocks_; }

 private:
  std::string marked_up(const Inline& part, bool starts_line) const {
    const std::string text = clipped(part.text, detail_.characters);
    switch (part.style) {
      case Inline::Style::Code:
        return markdown_code(text);
      case Inline::Style::Strong:
        return fmt::format("**{}**", markdown_text(text, true));
      case Inline::Style::Link:
        return fmt::format("[{}]({})", markdown_text(text, false), part.target);
      case Inline::Style::Plain:
      case Inline::Style::Badge:
        break;
    }
    return markdown_text(text, starts_line);
  }

  std::string words(const Text& text) const {
    std::string markdown;
    for (const Inline& part : text.shown_in(Medium::Page)) markdown += marked_up(part, markdown.empty());
    return markdown;
  }

  void add(std::string markdown) {
    if (!markdown.empty()) blocks_.push_back(std::move(markdown));
  }

  void add_diagram(const std::string& mermaid) {
    if (detail_.drawn > 0 && !mermaid.empty()) add(markdown_fence("mermaid", mermaid));
  }

  void add_table(const Cells& header, const std::vector<ShownItem>& kept, std::string_view noun,
                 const std::function<Cells(std::size_t)>& cells_of) {
    if (kept.empty()) return;
    Cells rows{table_row(header), table_row(Cells(header.size(), "---"))};
    for (const auto [index, left_out] : kept) {
      if (left_out > 0) {
        Cells gap(header.size());
        gap.front() = "…";
        gap.at(1) = left_out_note(left_out, noun);
        rows.push_back(table_row(gap));
      }
      rows.push_back(table_row(cells_of(index)));
    }
    add(fmt::format("{}", fmt::join(rows, "\n")));
  }

  void write(const Paragraph& paragraph) {
    add((paragraph.role == Paragraph::Role::Quote ? "> " : "") + words(paragraph.label + paragraph.text));
  }

  /// A numbered list is never cut, since Markdown would number what is left afresh.
  void write(const List& list) {
    const bool is_numbered = list.marker == List::Marker::Number;
    const std::size_t count = list.items.size();
    Cells lines;
    for (const auto [index, left_out] : without_middle(count, is_numbered ? count : detail_.rows)) {
      if (left_out > 0) lines.push_back(fmt::format("- {}", left_out_note(left_out, "line")));
      lines.push_back(fmt::format("{} {}", is_numbered ? fmt::format("{}.", index + 1) : "-",
                                  words(list.items[index].label + list.items[index].text)));
    }
    add(fmt::format("{}", fmt::join(lines, "\n")));
  }

  void write(const Definitions& definitions) { write(list_of(definitions)); }

  void write(const Table& table) {
    const auto cells_of = [&](const Table::Row& row) {
      Cells cells;
      for (std::size_t at = 0; at < row.size(); ++at) {
        if (!table.header[at].plain(Medium::Page).empty()) cells.push_back(words(row[at]));
      }
      return cells;
    };
    std::size_t count = table.rows.size();
    if (table.cut == Table::Cut::End) count = std::min(count, std::max(detail_.rows, kFewestOverviewRows));
    const std::size_t most = table.cut == Table::Cut::Middle ? detail_.rows : count;
    add_table(cells_of(table.header), without_middle(count, most, table.marked), "row",
              [&](std::size_t index) {
                Cells cells = cells_of(table.rows[index]);
                if (index == table.marked) cells.front() = fmt::format("**{}**", cells.front());
                return cells;
              });
    if (count < table.rows.size()) add(left_out_note(table.rows.size() - count, "more row"));
  }

  void write(const Commands& commands) {
    std::string body;
    for (const std::string& line : commands.lines)
      body.append(printable(commands.is_shell ? line : clipped(line, detail_.characters))).append("\n");
    if (!body.empty()) add(markdown_fence(commands.is_shell ? "sh" : "text", body));
  }

  void write(const CodeBlock& block) {
    const std::size_t most = block.may_clip ? detail_.characters + kExcerptCharacters : SIZE_MAX;
    add(markdown_fence(block.language, clipped(block.text, most)));
  }

  void write(const Figure& figure) {
    add_diagram(figure.mermaid);
    if (!figure.ascii.empty()) add(markdown_fence("text", fmt::format("{}", fmt::join(figure.ascii, "\n"))));
  }

  void write(const WaitChain& chain) {
    add_diagram(wait_diagram(chain, detail_.drawn));
    List list;
    for (const WaitChain::Link& link : chain.links)
      list.items.push_back({code(link.name) + " " + link.phrase});
    if (!chain.dead_end) {
      Text& last = list.items.back().text;
      last = last + ", which needs " + code(chain.links[chain.cycle_start].name);
    }
    write(list);
    if (chain.dead_end) add(words(chain.dead_end->sentence));
  }

  void write_steps(const std::vector<Trace::Step>& steps, std::size_t first_number,
                   std::optional<std::size_t> no_return) {
    const bool has_captions =
        std::ranges::any_of(steps, [](const Trace::Step& step) { return !step.caption.empty(); });
    Cells header{"#", "Step", "Changes"};
    if (has_captions) header.insert(header.end() - 1, "What happens");
    add_table(header, without_middle(steps.size(), detail_.rows, no_return), "step", [&](std::size_t index) {
      const Trace::Step& step = steps[index];
      Text name = code(step.name.full);
      if (!step.tag.empty()) name = name + " (" + step.tag + ")";
      if (!step.time.empty()) name = name + " at " + step.time;
      if (index == no_return) name = name + " " + strong("point of no return");
      Cells changes;
      changes.reserve(step.changes.size());
      for (const Trace::Change& change : step.changes)
        changes.push_back(words(code(fmt::format("{} = {}", change.name.full, change.value))));
      Cells cells{std::to_string(first_number + index), words(name), listed(changes, kMostChangesInCell)};
      if (has_captions) cells.insert(cells.end() - 1, words(step.caption));
      return cells;
    });
  }

  void write(const Trace& trace) {
    add_diagram(sequence_diagram(trace, detail_.drawn));
    write_steps(trace.steps, 1, trace.no_return);
    if (!trace.loop_title.empty()) {
      add(words(trace.loop_title + ":"));
      write_steps(trace.loop, trace.steps.size() + 1, std::nullopt);
    }
    for (const Paragraph& paragraph : trace.ending) write(paragraph);
  }

  void write(const LuckyOrdering& lucky) {
    // Names in a sentence are harder to follow than rows, so there are fewer.
    const std::size_t most = detail_.rows / 4 + kDetails.back().rows;
    Cells parts;
    for (const auto [index, left_out] : without_middle(lucky.names.size(), most)) {
      if (left_out > 0) parts.push_back(left_out_note(left_out, "step"));
      parts.push_back(words(code(lucky.names[index])));
    }
    add(fmt::format("The lucky ordering, from step {} on: {}.", lucky.first_number, listed(parts)));
  }

  void write(const Section& section) {
    constexpr std::size_t kDeepestHeading = 6;
    Text title = section.label + section.title;
    if (title.plain(Medium::Page).empty()) return write(section.blocks);
    if (section.status) title = with_capital(section.status->word) + ": " + title;
    add(fmt::format("{} {}", std::string(std::min(level_, kDeepestHeading), '#'), words(title)));
    ++level_;
    write(section.blocks);
    --level_;
  }

  void write(const Results& results) {
    if (results.sections.size() > 1) write(results.overview);
    for (const bool is_good : {false, true}) {
      for (const Section& section : results.sections) {
        if ((section.status->tone == Tone::Good) == is_good) write(section);
      }
    }
  }

  void write(const Series& series) {
    for (const auto [index, left_out] : without_middle(series.items.size(), detail_.rows)) {
      if (left_out > 0) add(left_out_note(left_out, series.noun));
      write(series.items[index]);
    }
  }

  void write(const SideBySide& sides) { write(sides.instead); }

  void write(const Fold& fold) {
    MarkdownWriter inner(detail_, level_);
    inner.write(fold.blocks);
    if (inner.blocks_.empty()) return;
    add(fmt::format("<details><summary>{}</summary>\n\n{}\n\n</details>",
                    markup_text(clipped(fold.title, detail_.characters), ""),
                    fmt::join(inner.blocks_, "\n\n")));
  }

  void write(const MediumSpecific& only) {
    if (only.medium == Medium::Page) write(only.blocks);
  }

  void write(BlankLine) {}
  void write(const Indented& indented) { write(indented.blocks); }

  Detail detail_;
  std::size_t level_;
  std::vector<std::string> blocks_;
};

}  // namespace

std::string render_markdown(const Document& document) {
  const std::size_t most_bytes = document.is_manual ? SIZE_MAX : kMostIssueBytes;
  std::string text;
  for (const Detail& detail : kDetails) {
    // An issue has a title of its own.
    MarkdownWriter writer(detail, document.is_manual ? 1 : 2);
    writer.write(document.blocks);
    text.clear();
    bool is_whole = true;
    for (const std::string& block : writer.blocks()) {
      is_whole = text.size() + block.size() + 2 + kCut.size() <= most_bytes;
      if (!is_whole) break;
      text.append(block).append("\n\n");
    }
    if (!is_whole) continue;
    if (&detail != &kDetails.front()) return text.append(kShortened);
    if (!text.empty()) text.pop_back();
    return text;
  }
  return text.append(kCut);
}

Writers markdown_writers() {
  return {writer<Document>(render_markdown)};
}

}  // namespace unwedge::report
