#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/lower_case.h"
#include "commands/library/result.h"
#include "report/results/documents.h"

namespace unwedge::report {
namespace {

std::string first_sentence(const std::vector<std::string>& paragraphs) {
  if (paragraphs.empty()) return "";
  const std::string& text = paragraphs.front();
  for (std::size_t stop = text.find(". "); stop != std::string::npos; stop = text.find(". ", stop + 1)) {
    if (std::islower(static_cast<unsigned char>(text[stop + 2])) == 0) return text.substr(0, stop + 1);
  }
  return text;
}

Text import_line(const LibraryReference::File& file) {
  return code(fmt::format("import \"{}\"", file.path));
}

/// All that a terminal shows of the whole library.
Blocks index_lines(const LibraryReference& reference) {
  std::size_t width = 0;
  for (const LibraryReference::File& file : reference.files) {
    for (const LibraryReference::Component& component : file.components)
      width = std::max(width, component.name.size());
  }
  Blocks blocks{Paragraph{"The built-in library. `unwedge library NAME` describes a component or a file."}};
  for (const LibraryReference::File& file : reference.files) {
    List list = list_of({first_sentence(file.paragraphs)});
    for (const LibraryReference::Component& component : file.components) {
      list.items.push_back({.text = first_sentence(component.paragraphs),
                            .label = fmt::format("{:<{}}  ", component.name, width)});
    }
    blocks.emplace_back(Section{import_line(file), {std::move(list)}});
  }
  return blocks;
}

Blocks introduction(const LibraryReference& reference) {
  Table index{.header = {"Component", "Import", "What it is"}, .prose_columns = 1};
  for (const LibraryReference::File& file : reference.files) {
    for (const LibraryReference::Component& component : file.components) {
      index.rows.push_back({link_to("#" + lower_case(component.name), component.name), code(file.path),
                            prose(first_sentence(component.paragraphs))});
    }
  }
  const Text words =
      prose(
          "These components are built into `unwedge`. `unwedge library NAME` prints one of them, and "
          "`scripts/docs` writes this page from the files in `model/`. In a description, `{self}` stands for "
          "the "
          "instance's name and `{node}` for the argument `node`. A step with no `after` takes the ") +
      link_to("language.md#steps", "default duration") + ".";
  return {Paragraph{words}, std::move(index)};
}

Blocks description_of(const std::vector<std::string>& paragraphs,
                      const std::vector<LibraryReference::Section>& sections) {
  Blocks blocks;
  for (const std::string& paragraph : paragraphs) append(blocks, {BlankLine(), Paragraph{prose(paragraph)}});
  for (const LibraryReference::Section& section : sections) {
    Definitions members;
    for (const LibraryReference::Entry& entry : section.entries) {
      const Text condition =
          entry.condition.empty() ? "" : in_terminal(" ") + " (if " + code(entry.condition) + ")";
      members.entries.push_back({code(entry.declaration) + condition, prose(entry.description)});
    }
    append(blocks, {BlankLine(), Paragraph{strong(section.title)}, Indented{{std::move(members)}}});
  }
  return blocks;
}

Section file_section(const LibraryReference::File& file) {
  Section section{import_line(file), description_of(file.paragraphs, file.sections), Section::Frame::Open};
  for (const LibraryReference::Component& component : file.components) {
    section.blocks.emplace_back(Section{.title = in_terminal("component ") + component.name,
                                        .blocks = description_of(component.paragraphs, component.sections),
                                        .anchor = lower_case(component.name)});
  }
  return section;
}

}  // namespace

Document document_of(const LibraryReference& reference) {
  const std::string title = "The component library";
  Blocks blocks = reference.is_whole ? introduction(reference) : Blocks();
  for (const LibraryReference::File& file : reference.files) blocks.emplace_back(file_section(file));
  if (!reference.is_whole) return {title, std::move(blocks)};
  return {title,
          {terminal_only(index_lines(reference)),
           page_only({Section{title, std::move(blocks), Section::Frame::Open}})},
          true};
}

}  // namespace unwedge::report
