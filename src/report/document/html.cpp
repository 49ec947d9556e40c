// The page is whole without scripts. viewer/ adds stepping, addresses, the list of results and Copy buttons.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/phrases.h"
#include "report/document/markup.h"
#include "report/document/renderers.h"
#include "report/document/viewer.h"
#include "report/format.h"

namespace unwedge::report {
namespace {

constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; {scripts}style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<body>
<main class="page">
<p class="brand">unwedge</p>
{body}</main>
{script}</html>
)";

/// A diff that is copied from the page applies only with these as they are.
constexpr std::string_view kLayoutCharacters = "\n\t\r";

std::string html_text(std::string_view text) {
  return markup_text(text, "");
}

std::string element(std::string_view tag, std::string_view style, std::string_view html) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, style.empty() ? "" : fmt::format(R"( class="{}")", style),
                     html);
}

std::string html_of(const Inline& part) {
  constexpr std::array kBadges = {"badge", "badge good", "badge warning", "badge bad"};
  std::string html = html_text(part.text);
  switch (part.style) {
    case Inline::Style::Code:
      return element("code", "", html);
    case Inline::Style::Strong:
      return element("strong", "", html);
    case Inline::Style::Badge:
      return element("span", kBadges[static_cast<std::size_t>(part.tone)], html);
    case Inline::Style::Link:
      // No other file is sure to be beside the page.
      if (part.target.starts_with('#'))
        return fmt::format(R"(<a href="{}">{}</a>)", html_text(part.target), html);
      break;
    case Inline::Style::Plain:
      break;
  }
  return html;
}

std::string html_of(const Text& text) {
  std::string html;
  for (const Inline& part : text.shown_in(Medium::Page)) html += html_of(part);
  return html;
}

/// The section, if the block is one that belongs in a column.
const Section* in_column(const Block& block) {
  const auto* section = std::get_if<Section>(&block);
  if (section == nullptr) return nullptr;
  return section->frame == Section::Frame::Left || section->frame == Section::Frame::Right ? section
                                                                                           : nullptr;
}

class HtmlWriter {
 public:
  /// The columns come before any other section.
  void write(const Blocks& blocks) {
    bool has_columns = std::ranges::any_of(blocks, in_column);
    for (const Block& block : blocks) {
      if (std::holds_alternative<Section>(block) && std::exchange(has_columns, false)) write_columns(blocks);
      if (in_column(block) == nullptr) std::visit([this](const auto& node) { this->write(node); }, block);
    }
  }

  const std::string& html() const { return html_; }
  bool needs_script() const { return needs_script_; }

 private:
  void add(std::string_view html) { html_.append(html).append("\n"); }

  void write_columns(const Blocks& blocks) {
    add(R"(<div class="columns">)");
    for (const Section::Frame side : {Section::Frame::Left, Section::Frame::Right}) {
      html_ += "<div>";
      for (const Block& block : blocks) {
        if (const Section* section = in_column(block); section != nullptr && section->frame == side)
          write(*section);
      }
      html_ += "</div>";
    }
    add("</div>");
  }

  void write(const Paragraph& paragraph) {
    constexpr std::array kRoles = {"", "headline", "quote", "caution"};
    add(element("p", kRoles[static_cast<std::size_t>(paragraph.role)],
                html_of(paragraph.label + paragraph.text)));
  }

  void write(const List& list) {
    std::string items;
    for (const Paragraph& item : list.items) items += element("li", "", html_of(item.label + item.text));
    if (items.empty()) return;
    add(list.marker == List::Marker::Number ? element("ol", "numbered", items) : element("ul", "", items));
  }

  void write(const Definitions& definitions) { write(list_of(definitions)); }

  void write(const Table& table) {
    if (table.rows.empty()) return;
    const auto write_row = [&](const Table::Row& row, std::string_view tag, bool is_marked) {
      std::string cells;
      for (std::size_t at = 0; at < row.size(); ++at) {
        if (table.header[at].plain(Medium::Page).empty()) continue;
        cells += element(tag, at + table.prose_columns < row.size() ? "" : "prose", html_of(row[at]));
      }
      add(element("tr", is_marked ? "marked" : "", cells));
    };
    add(R"(<div class="rows"><table>)");
    write_row(table.header, "th", false);
    for (std::size_t index = 0; index < table.rows.size(); ++index)
      write_row(table.rows[index], "td", index == table.marked);
    add("</table></div>");
  }

  void write(const Commands& commands) {
    needs_script_ = needs_script_ || !commands.lines.empty();
    for (const std::string& line : commands.lines) add(element("div", "command", html_of(code(line))));
  }

  void write(const CodeBlock& block) { add(element("pre", "", markup_text(block.text, kLayoutCharacters))); }

  void write(const Figure& figure) {
    if (figure.svg.empty()) {
      if (figure.mermaid.empty()) return;
      add("<details><summary>Mermaid source of the diagram</summary>");
      write(CodeBlock{figure.mermaid});
      return add("</details>");
    }
    if (!figure.title.empty()) add(R"(<section class="card">)" + heading(html_text(figure.title)));
    if (!figure.caption.empty()) add(element("p", "note", html_text(figure.caption)));
    add(element("div", "plot", figure.svg));
    if (figure.data) {
      add("<details><summary>What this picture shows, as a table</summary>");
      write(*figure.data);
      add("</details>");
    }
    if (!figure.title.empty()) add("</section>");
  }

  void write(const WaitChain& chain) {
    std::string lead_in;
    std::string cycle;
    for (std::size_t index = 0; index < chain.links.size(); ++index) {
      const WaitChain::Link& link = chain.links[index];
      (index < chain.cycle_start ? lead_in : cycle) +=
          fmt::format("<li><div class=\"box\" title=\"{}\"><b>{}</b><small>{}</small></div>{}</li>\n",
                      html_text(link.place), html_text(link.name), html_text(link.caption),
                      element("div", "arrow", html_of(link.phrase)));
    }
    const std::string end = chain.dead_end
                                ? element("div", "box dead-end", html_text(chain.dead_end->sentence))
                                : element("ol", "cycle", cycle);
    add(element("div", "waits", element("ol", "", lead_in) + end));
  }

  void write(const Trace& trace) {
    needs_script_ = true;
    const std::string listing = render_text({.blocks = {Indented{{trace}}}});
    add(fmt::format(R"(<div class="viewer"><script type="application/json">{}</script><pre>{}</pre></div>)",
                    viewer_data(trace), markup_text(listing)));
  }

  void write(const LuckyOrdering& lucky) {
    add(element("p", "lucky",
                fmt::format("The lucky ordering, from step {} on: {}.", lucky.first_number,
                            html_text(listed(lucky.names)))));
  }

  std::string heading(std::string_view html) const {
    constexpr int kDeepestHeading = 6;
    return element(fmt::format("h{}", std::min(level_, kDeepestHeading)), "title", html);
  }

  void write(const Section& section) {
    std::string title = html_of(section.label + section.title);
    if (title.empty()) return write(section.blocks);
    if (section.status) title = html_of(badge(*section.status)) + " " + element("span", "subject", title);
    add(fmt::format(R"(<section class="{}{}"{}>{})", section.frame == Section::Frame::Open ? "open" : "card",
                    section.status ? " result" : "",
                    section.anchor.empty() ? "" : fmt::format(R"( id="{}")", html_text(section.anchor)),
                    heading(title)));
    ++level_;
    write(section.blocks);
    --level_;
    add("</section>");
  }

  void write(const Results& results) {
    needs_script_ = true;
    add(R"(<div class="results">)");
    for (const Section& section : results.sections) write(section);
    add("</div>");
  }

  void write(const Series& series) {
    for (const Blocks& item : series.items) write(item);
  }

  void write(const SideBySide& sides) {
    add(R"(<div class="sides">)");
    for (const Blocks* side : {&sides.left, &sides.right}) {
      html_ += "<div>";
      write(*side);
      html_ += "</div>";
    }
    add("</div>");
  }

  void write(const Fold& fold) {
    if (!fold.hint.empty()) return write(fold.blocks);
    add("<details><summary>" + html_text(fold.title) + "</summary>");
    write(fold.blocks);
    add("</details>");
  }

  void write(const MediumSpecific& only) {
    if (only.medium == Medium::Page) write(only.blocks);
  }

  void write(BlankLine) {}
  void write(const Indented& indented) { write(indented.blocks); }

  std::string html_;
  int level_ = 1;
  bool needs_script_ = false;
};

}  // namespace

std::string render_html(const Document& document) {
  HtmlWriter writer;
  writer.write(document.blocks);
  const bool has_script = writer.needs_script();
  const std::string script =
      has_script ? fmt::format("<script>\n\"use strict\";\n{}</script>\n", viewer_source(".js")) : "";
  return fmt::format(kPage, fmt::arg("scripts", has_script ? "script-src 'unsafe-inline'; " : ""),
                     fmt::arg("title", html_text(document.title)), fmt::arg("style", viewer_source(".css")),
                     fmt::arg("body", writer.html()), fmt::arg("script", script));
}

Writers html_writers() {
  return {writer<Document>(render_html)};
}

}  // namespace unwedge::report
