#include <nlohmann/json.hpp>

#include "commands/library/result.h"
#include "report/formats/json.h"

namespace unwedge::report {
namespace {

void add_body(Json& json, const std::vector<std::string>& paragraphs,
              const std::vector<LibraryReference::Section>& sections) {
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

}  // namespace

Json json_of(const LibraryReference& reference) {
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
  return {{"schema", kSchema}, {"files", std::move(files)}};
}

}  // namespace unwedge::report
