#pragma once

#include <string>
#include <vector>

namespace unwedge {

/// The manual of the built-in library, or a part of it. Descriptions mark code with backticks.
struct LibraryReference {
  struct Entry {
    std::string name;
    std::string declaration;  ///< As written, without a body or a step's condition.
    std::string description;
    std::string condition;  ///< Of the `if`s around it. Empty if it is always there.
  };

  struct Section {
    std::string title;
    std::vector<Entry> entries;
  };

  struct Component {
    std::string name;
    std::vector<std::string> paragraphs;
    std::vector<Section> sections;
  };

  struct File {
    std::string path;  ///< As `import` names it.
    std::vector<std::string> paragraphs;
    std::vector<Section> sections;  ///< What it declares beside components.
    std::vector<Component> components;
  };

  std::vector<File> files;
  bool is_whole = true;
};

}  // namespace unwedge
