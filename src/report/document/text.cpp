#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.h"
#include "base/phrases.h"
#include "report/document/renderers.h"
#include "report/document/repetitions.h"
#include "report/document/shorten.h"
#include "report/format.h"

namespace unwedge::report {
namespace {

/// A step's name and a short description fit side by side, on a terminal of a usual size.
constexpr std::size_t kLineWidth = 110;
/// A longer name overflows its column, so that it does not push every description aside.
constexpr std::size_t kWidestName = 40;
// About two lines of names, and about one.
constexpr std::size_t kMostLuckyNames = 12;
constexpr std::size_t kMostSkippedNames = 4;

std::string terminal_words(const Text& text) {
  return text.plain(Medium::Terminal);
}

std::string spaces(std::size_t count) {
  std::string blank(count, ' ');
  return blank;
}

class TextWriter {
 public:
  explicit TextWriter(bool is_verbose) : is_verbose_(is_verbose) {}

  void write(const Blocks& blocks) {
    for (const Block& block : blocks) std::visit([this](const auto& node) { this->write(node); }, block);
  }

  std::string take() { return std::move(text_); }

 private:
  /// Continuation lines are indented as far as `lead` reaches.
  void line(const std::string& lead, std::string_view body = {}) {
    std::string prefix = printable(lead);
    const std::size_t indent = character_count(prefix);
    const std::size_t room = kLineWidth - std::min(indent, kLineWidth / 2);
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

  std::string margin(bool is_marked = false) const {
    return is_marked && margin_ > 0 ? ">" + spaces(margin_ - 1) : spaces(margin_);
  }

  void write(BlankLine) {
    if (!text_.empty()) text_ += '\n';
  }

  void write(const Paragraph& paragraph, const std::string& marker = "") {
    line(margin() + marker + terminal_words(paragraph.label), terminal_words(paragraph.text));
  }

  void write(const List& list) {
    const std::size_t count = list.items.size();
    for (std::size_t index = 0; index < std::min(count, list.most_in_terminal); ++index) {
      const Paragraph& item = list.items[index];
      if (list.marker == List::Marker::Number) {
        write(item, fmt::format("{:>{}}. ", index + 1, std::to_string(count).size()));
      } else if (!terminal_words(item.label + item.text).empty()) {
        write(item, list.marker == List::Marker::Bullet ? "- " : "");
      }
    }
    if (count > list.most_in_terminal)
      line(fmt::format("{}... and {} more", margin(), count - list.most_in_terminal));
  }

  void write(const Definitions& definitions) {
    for (const Definitions::Entry& entry : definitions.entries) {
      // A long term goes on under its second word.
      const std::string term = terminal_words(entry.term);
      const std::size_t rest = std::min(term.find(' '), term.size() - 1) + 1;
      line(margin().append(term, 0, rest), term.substr(rest));
      const std::string description = terminal_words(entry.description);
      if (!description.empty()) line(spaces(margin_ + 4), description);
    }
  }

  void write(const Table& table) {
    const std::size_t columns = table.header.size() - table.prose_columns;
    const std::vector<ShownItem> kept =
        without_middle(table.rows.size(), std::min(table.rows.size(), table.most_in_terminal), table.marked);
    std::vector<int> widths(columns);
    const auto measure = [&](const Table::Row& row) {
      for (std::size_t at = 0; at < columns; ++at)
        widths[at] = std::max(widths[at], character_count(printable(terminal_words(row[at]))));
    };
    const auto write_row = [&](const Table::Row& row, bool is_marked) {
      std::string lead = margin(is_marked);
      for (std::size_t at = 0; at < columns; ++at) {
        const std::string cell = printable(terminal_words(row[at]));
        lead.append(cell).append(widths[at] + 2 - character_count(cell), ' ');
      }
      line(lead, columns < row.size() ? terminal_words(row[columns]) : "");
      for (std::size_t at = columns + 1; at < row.size(); ++at) {
        const std::string cell = terminal_words(row[at]);
        if (!cell.empty()) line(spaces(character_count(lead) + 2), cell);
      }
    };
    const bool has_header = table.prose_columns == 0;
    if (has_header) measure(table.header);
    for (const ShownItem row : kept) measure(table.rows[row.index]);
    if (has_header) write_row(table.header, false);
    for (const auto [index, left_out] : kept) {
      if (left_out > 0) line(fmt::format("{}... {} left out", margin(), counted(left_out, "row")));
      write_row(table.rows[index], index == table.marked);
    }
  }

  void write(const Commands& commands) {
    for (const std::string& command : commands.lines) line(margin().append(command));
  }

  void write(const CodeBlock& block) { text_ += block.text; }

  void write(const Figure& figure) {
    for (const std::string& row : figure.ascii) line(margin().append(row));
  }

  void write(const WaitChain& chain) {
    std::size_t width = 0;
    for (const WaitChain::Link& link : chain.links)
      width = std::max(width, std::min(link.name.size(), kWidestName));
    const auto write_link = [&](const char* rail, const WaitChain::Link& link) {
      const std::string lead = fmt::format("{}{}{:<{}}  ", margin(), rail, link.name, width);
      const std::string phrase = terminal_words(link.phrase);
      line(lead, lead.size() + phrase.size() > kLineWidth ? link.short_phrase : phrase);
    };
    // The ends of the lead-in say what is stuck and why. A dead end has no other lines, so it may have more.
    constexpr std::size_t kFirstShown = 2;
    const std::size_t shown = kFirstShown + (chain.dead_end ? 6 : 3);
    const std::size_t skipped = chain.cycle_start > shown + 1 ? chain.cycle_start - shown : 0;
    const char* const rail = chain.dead_end ? "" : "    ";
    for (std::size_t index = 0; index < chain.cycle_start; ++index) {
      if (index == kFirstShown && skipped > 0) {
        std::vector<std::string> names;
        for (; names.size() < skipped; ++index) names.push_back(chain.links[index].name);
        line(fmt::format("{}{}... through ", margin(), rail), listed(names, kMostSkippedNames));
      }
      write_link(rail, chain.links[index]);
    }
    if (chain.dead_end) return line(margin(), chain.dead_end->sentence);
    for (std::size_t index = chain.cycle_start; index < chain.links.size(); ++index)
      write_link(index == chain.cycle_start ? "+-> " : "|   ", chain.links[index]);
    line(margin() + "+-- ", "which needs " + chain.links[chain.cycle_start].name);
  }

  void write_steps(const std::vector<Trace::Step>& steps, std::optional<std::size_t> no_return) {
    const std::size_t digits = std::to_string(steps.size()).size();
    std::size_t name_width = 0;
    std::size_t time_width = 0;
    for (const Trace::Step& step : steps) {
      name_width = std::max(name_width, std::min(step.name.full.size(), kWidestName));
      time_width = std::max(time_width, step.time.empty() ? 0 : step.time.size() + 2);
    }
    const std::vector<Repetition> repetitions = repetitions_in(steps);
    for (std::size_t index = 0; index < steps.size(); ++index) {
      if (const auto skipped = std::ranges::find(repetitions, index, &Repetition::first);
          skipped != repetitions.end()) {
        line(spaces(margin_ + digits + 2), repetition_sentence(*skipped));
        index += skipped->period * skipped->rounds;
      }
      const Trace::Step& step = steps[index];
      std::string lead = fmt::format("{}{:>{}}. {:<{}}{:<{}}  ", margin(index == no_return), index + 1,
                                     digits, step.time, time_width, step.name.full, name_width);
      const std::string said =
          step.tag.empty() ? step.caption : fmt::format("[{}] {}", step.tag, step.caption);
      if (!said.empty() || step.changes.empty()) {
        line(lead, said);
        lead.assign(lead.size(), ' ');
      }
      std::vector<std::string> changes;
      changes.reserve(step.changes.size());
      for (const Trace::Change& change : step.changes)
        changes.push_back(fmt::format("{} = {}", change.name.full, change.value));
      if (!changes.empty()) line(lead, listed(changes));
    }
  }

  void write(const Trace& trace) {
    write_steps(trace.steps, trace.no_return);
    if (!trace.loop_title.empty()) {
      write(BlankLine());
      line(spaces(title_margin_) + trace.loop_title);
      write_steps(trace.loop, std::nullopt);
    }
    for (const Paragraph& paragraph : trace.ending) write(paragraph);
  }

  void write(const LuckyOrdering& lucky) {
    line(margin() + "Lucky ordering: ", listed(lucky.names, kMostLuckyNames));
  }

  /// Titles of every depth share a margin, which leaves the width to what they hold.
  void write(const Section& section) {
    std::string title = terminal_words(section.title);
    if (title.empty()) return write(section.blocks);
    if (section.status) title += ": " + section.status->word;
    const std::string label = terminal_words(section.label);
    write(BlankLine());
    line(spaces(title_margin_) + (label.empty() ? title : label), label.empty() ? "" : title);
    const std::size_t outer = std::exchange(margin_, title_margin_ + 2);
    write(section.blocks);
    margin_ = outer;
  }

  void write(const Results& results) {
    for (const Section& section : results.sections) write(section);
  }

  void write(const Series& series) {
    for (const Blocks& item : series.items) write(item);
  }

  void write(const SideBySide& sides) { write(sides.instead); }

  void write(const Fold& fold) {
    if (is_verbose_) return write(fold.blocks);
    if (fold.hint.empty()) return;
    write(BlankLine());
    line(spaces(title_margin_), fold.hint);
  }

  void write(const MediumSpecific& only) {
    if (only.medium == Medium::Terminal) write(only.blocks);
  }

  void write(const Indented& indented) {
    margin_ += 2;
    title_margin_ += 2;
    write(indented.blocks);
    margin_ -= 2;
    title_margin_ -= 2;
  }

  bool is_verbose_;
  std::string text_;
  std::size_t margin_ = 0;
  std::size_t title_margin_ = 0;
};

}  // namespace

std::string render_text(const Document& document) {
  TextWriter writer(document.is_verbose);
  writer.write(document.blocks);
  return writer.take();
}

Writers text_writers() {
  return {writer<Document>(render_text)};
}

}  // namespace unwedge::report
