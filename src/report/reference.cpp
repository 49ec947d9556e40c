#include "report/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/lower_case.h"
#include "report/json.h"
#include "report/markdown_page.h"
#include "report/page.h"

namespace unwedge::report {
namespace {

using Sections = std::vector<LibraryReference::Section>;

std::string first_sentence(const std::vector<std::string>& paragraphs) {
  if (paragraphs.empty()) return "";
  const std::string& text = paragraphs.front();
  for (std::size_t stop = text.find(". "); stop != std::string::npos; stop = text.find(". ", stop + 1)) {
    if (std::islower(static_cast<unsigned char>(text[stop + 2])) == 0) return text.substr(0, stop + 1);
  }
  return text;
}

std::string import_line(const LibraryReference::File& file) {
  return fmt::format("import \"{}\"", file.path);
}

std::string index_text(const LibraryReference& reference) {
  std::size_t width = 0;
  for (const LibraryReference::File& file : reference.files) {
    for (const LibraryReference::Component& component : file.components)
      width = std::max(width, component.name.size());
  }
  Page page;
  page.line("The built-in library. `unwedge library NAME` describes a component or a file.");
  for (const LibraryReference::File& file : reference.files) {
    page.heading(import_line(file));
    if (!file.paragraphs.empty()) page.line("  ", first_sentence(file.paragraphs));
    for (const LibraryReference::Component& component : file.components) {
      page.line(fmt::format("  {:<{}}  ", component.name, width), first_sentence(component.paragraphs));
    }
  }
  return page.take();
}

void write_body(Page& page, const std::vector<std::string>& paragraphs, const Sections& sections) {
  for (const std::string& paragraph : paragraphs) {
    page.line("");
    page.line("  ", paragraph);
  }
  for (const LibraryReference::Section& section : sections) {
    page.heading("  " + section.title);
    for (const LibraryReference::Entry& entry : section.entries) {
      const std::string line =
          entry.declaration + (entry.condition.empty() ? "" : "  (if " + entry.condition + ")");
      // A long one goes on under its second word.
      const std::size_t rest = std::min(line.find(' '), line.size() - 1) + 1;
      page.line("    " + line.substr(0, rest), line.substr(rest));
      if (!entry.description.empty()) page.line("        ", entry.description);
    }
  }
}

std::string as_text(const LibraryReference& reference) {
  if (reference.is_whole) return index_text(reference);
  Page page;
  for (const LibraryReference::File& file : reference.files) {
    if (&file != &reference.files.front()) page.line("");
    page.line(import_line(file));
    write_body(page, file.paragraphs, file.sections);
    for (const LibraryReference::Component& component : file.components) {
      page.heading("component " + component.name);
      write_body(page, component.paragraphs, component.sections);
    }
  }
  return page.take();
}

/// What stands between backticks is code, and the rest is text.
std::string prose(const MarkdownPage& page, std::string_view text) {
  std::string markdown;
  while (!text.empty()) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    markdown += (text.starts_with(' ') ? " " : "") +
                page.text(close == std::string_view::npos ? text : text.substr(0, open));
    if (close == std::string_view::npos) break;
    markdown += page.code(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  return markdown;
}

void write_body(MarkdownPage& page, const std::vector<std::string>& paragraphs, const Sections& sections) {
  for (const std::string& paragraph : paragraphs) page.block(prose(page, paragraph));
  for (const LibraryReference::Section& section : sections) {
    std::vector<std::string> items;
    items.reserve(section.entries.size());
    for (const LibraryReference::Entry& entry : section.entries) {
      items.push_back(page.code(entry.declaration) +
                      (entry.condition.empty() ? "" : " (if " + page.code(entry.condition) + ")") +
                      (entry.description.empty() ? "" : ": " + prose(page, entry.description)));
    }
    page.block("**" + section.title + "**");
    page.list(items);
  }
}

void write_introduction(MarkdownPage& page, const LibraryReference& reference) {
  page.heading(1, "The component library");
  page.block(
      "These components are built into `unwedge`. `unwedge library NAME` prints one of them, and "
      "`scripts/docs` writes\n"
      "this page from the files in `model/`. In a description, `{self}` stands for the instance's name and "
      "`{node}` for\n"
      "the argument `node`. A step with no `after` takes the [default duration](language.md#steps).");
  std::vector<std::vector<std::string>> rows{{"Component", "Import", "What it is"}};
  for (const LibraryReference::File& file : reference.files) {
    for (const LibraryReference::Component& component : file.components) {
      const std::string anchor = lower_case(component.name);
      rows.push_back({fmt::format("[{}](#{})", page.text(component.name), anchor), page.code(file.path),
                      prose(page, first_sentence(component.paragraphs))});
    }
  }
  page.table(rows);
}

void write_reference(MarkdownPage& page, const LibraryReference& reference) {
  if (reference.is_whole) write_introduction(page, reference);
  for (const LibraryReference::File& file : reference.files) {
    page.heading(2, page.code(import_line(file)));
    write_body(page, file.paragraphs, file.sections);
    for (const LibraryReference::Component& component : file.components) {
      page.heading(3, page.text(component.name));
      write_body(page, component.paragraphs, component.sections);
    }
  }
}

void add_body(Json& json, const std::vector<std::string>& paragraphs, const Sections& sections) {
  std::string description;
  for (const std::string& paragraph : paragraphs)
    description += (description.empty() ? "" : "\n\n") + paragraph;
  json["description"] = description;
  json["members"] = Json::array();
  for (const LibraryReference::Section& section : sections) {
    for (const LibraryReference::Entry& entry : section.entries) {
      json["members"].push_back({{"section", section.title},
                                 {"name", entry.name},
                                 {"declaration", entry.declaration},
                                 {"description", entry.description},
                                 {"if", entry.condition.empty() ? Json() : Json(entry.condition)}});
    }
  }
}

std::string as_json(const LibraryReference& reference) {
  Json files = Json::array();
  for (const LibraryReference::File& file : reference.files) {
    Json entry{{"import", file.path}};
    add_body(entry, file.paragraphs, file.sections);
    entry["components"] = Json::array();
    for (const LibraryReference::Component& component : file.components) {
      Json described{{"name", component.name}};
      add_body(described, component.paragraphs, component.sections);
      entry["components"].push_back(std::move(described));
    }
    files.push_back(std::move(entry));
  }
  return dump({{"schema", kSchema}, {"files", std::move(files)}});
}

}  // namespace

std::string render(const LibraryReference& reference, std::string_view format) {
  if (format == "text") return as_text(reference);
  if (format == "json") return as_json(reference);
  return MarkdownPage::fitted(SIZE_MAX, [&](MarkdownPage& page) { write_reference(page, reference); });
}

}  // namespace unwedge::report
