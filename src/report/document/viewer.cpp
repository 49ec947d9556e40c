#include "report/document/viewer.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "base/diagnostic.h"
#include "base/json.h"
#include "report/document/document.h"

namespace unwedge::report {
namespace {

Json name_data(const Trace::Name& name) {
  return {
      {"name", printable(name.full)}, {"lane", printable(name.lane)}, {"short", printable(name.within_lane)}};
}

Json changes_data(const std::vector<Trace::Change>& changes) {
  Json array = Json::array();
  for (const Trace::Change& change : changes) {
    Json& json = array.emplace_back(name_data(change.name));
    json["value"] = printable(change.value);
    if (!change.name.local_to.empty()) json["localTo"] = printable(change.name.local_to);
  }
  return array;
}

Json steps_data(const std::vector<Trace::Step>& steps) {
  Json array = Json::array();
  for (const Trace::Step& step : steps) {
    Json& json = array.emplace_back(name_data(step.name));
    if (step.is_test) json["isTest"] = true;
    if (!step.tag.empty()) json["tag"] = step.tag;
    if (!step.time.empty()) json["time"] = step.time;
    json["caption"] = printable(step.caption);
    json["place"] = printable(step.place);
    json["changes"] = changes_data(step.changes);
    if (!step.resets.empty()) json["resets"] = changes_data(step.resets);
  }
  return array;
}

}  // namespace

std::string viewer_source(std::string_view extension) {
  std::string text;
  for (const ViewerFile& file : viewer_files()) {
    if (!file.name.ends_with(extension)) continue;
    std::istringstream lines{std::string(file.text)};
    bool is_in_comment = false;
    for (std::string line; std::getline(lines >> std::ws, line);) {
      is_in_comment = is_in_comment || line.starts_with("/*");
      if (!is_in_comment && !line.starts_with("//")) text += line + "\n";
      if (line.find("*/") != std::string::npos) is_in_comment = false;
    }
  }
  return text;
}

std::string viewer_data(const Trace& trace) {
  Json json{{"start", Json::array()},
            {"steps", steps_data(trace.steps)},
            {"lucky", steps_data(trace.lucky)},
            {"loop", trace.loop_title.empty() ? Json::array() : steps_data(trace.loop)},
            {"loopTitle", trace.loop_title},
            {"ending", Json::array()}};
  if (trace.no_return) json["fork"] = *trace.no_return;
  for (const Trace::Change& variable : trace.start)
    json["start"].push_back(Json::array({printable(variable.name.full), printable(variable.value)}));
  for (const Paragraph& paragraph : trace.ending)
    json["ending"].push_back(printable((paragraph.label + paragraph.text).plain(Medium::Page)));
  std::string data;
  for (const char letter : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    data += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return data;
}

}  // namespace unwedge::report
