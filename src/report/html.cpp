#include "report/html.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/json.h"
#include "report/lanes.h"
#include "report/markup.h"
#include "report/phrases.h"
#include "report/reproduce.h"
#include "report/text.h"
#include "report/timing.h"
#include "report/viewer.h"

namespace unwedge::report {
namespace {

constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<body>
<noscript><pre>{text}</pre></noscript>
<script id="data" type="application/json">{data}</script>
<script>
"use strict";
{script}</script>
</html>
)";

void set_text(Json& json, const char* key, std::string_view text) {
  if (!text.empty()) json[key] = printable(text);
}

Json texts(const std::vector<std::string>& lines) {
  Json json = Json::array();
  for (const std::string& line : lines) json.push_back(printable(line));
  return json;
}

Json steps_json(const std::vector<TraceStep>& steps, Lanes& lanes) {
  Json array = Json::array();
  for (const TraceStep& step : steps) {
    Json& json = array.emplace_back();
    set_text(json, "name", step.name);
    json["lane"] = lanes.of_step(step);
    set_text(json, "kind", name_of(step.kind));
    set_text(json, "caption", step_caption(step));
    set_text(json, "place", file_and_line(step.location));
    set_text(json, "time", time_text(step));
    json["changes"] = Json::array();
    for (const Binding& change : step.changes) {
      json["changes"].push_back(Json::array(
          {lanes.of_variable(change.name), printable(change.name), printable(to_text(change.value))}));
    }
  }
  return array;
}

void add_waits(Json& json, const Explanation& finding) {
  json["waits"] = Json::array();
  for (const auto* waits : {&finding.lead_in, &finding.cycle}) {
    for (const Wait& wait : *waits) {
      Json& entry = json["waits"].emplace_back();
      set_text(entry, "name", wait.name);
      set_text(entry, "caption", wait.description);
      set_text(entry, "phrase", wait_phrase(wait));
      set_text(entry, "place", file_and_line(wait.location));
    }
  }
  if (!finding.cycle.empty()) json["cycle"] = finding.lead_in.size();
  if (finding.dead_end) set_text(json, "deadEnd", dead_end_sentence(*finding.dead_end));
  set_text(json, "alsoBlocked", also_blocked_sentence(finding));
}

void add_orderings(Json& json, const Explanation& finding) {
  const auto& point = finding.point_of_no_return;
  const std::vector<TraceStep> none;
  Lanes lanes(finding);
  json["trace"] = steps_json(finding.trace, lanes);
  json["loop"] = steps_json(finding.verdict == Verdict::Starvation ? finding.repeats : none, lanes);
  json["lucky"] = steps_json(point ? point->lucky : none, lanes);
  json["lanes"] = texts(lanes.titles());
  json["start"] = Json::array();
  for (const Binding& variable : finding.start) {
    json["start"].push_back(Json::array({printable(variable.name), printable(to_text(variable.value))}));
  }
  set_text(json, "startChoices", assignments(finding.start_choices));
  json["aftermath"] = texts(aftermath(finding));
  if (point) set_text(json, "noReturn", no_return_sentence(finding));
  if (const auto index = no_return_index(finding)) json["fork"] = *index;
}

void add_workarounds(Json& json, const Explanation& finding) {
  json["workarounds"] = Json::array();
  for (const Workaround& workaround : finding.workarounds) {
    Json& entry = json["workarounds"].emplace_back();
    set_text(entry, "names", remedy_names(workaround));
    set_text(entry, "effect", name_of(workaround.effect));
    set_text(entry, "phrase", effect_phrase(workaround));
    entry["commands"] = Json::array();
    for (const StepRef& remedy : workaround.remedies) {
      if (!remedy.description.empty()) entry["commands"].push_back(printable(remedy.description));
    }
  }
  if (finding.workarounds.empty() && finding.remedies_tried) set_text(json, "noWorkaround", kNoWorkaround);
}

Json finding_json(const Explanation& finding) {
  Json json;
  set_text(json, "verdict", name_of(finding.verdict));
  set_text(json, "headline", headline(finding));
  set_text(json, "certainty", certainty_sentence(finding));
  if (const auto& property = finding.property) {
    set_text(json, "description", property->description);
    set_text(json, "property", property_caption(*property));
    if (finding.unmet != property->condition) set_text(json, "unmet", finding.unmet);
  }
  if (finding.error) json["error"] = render(*finding.error);
  if (const auto& window = finding.window) {
    set_text(json["timing"], "summary", window->summary);
    json["timing"]["conditions"] = texts(window->conditions);
  }
  add_waits(json, finding);
  add_orderings(json, finding);
  add_workarounds(json, finding);
  return json;
}

Json result_json(const CheckResult& result) {
  Json json;
  set_text(json, "subject", subject(result));
  set_text(json, "verdict", name_of(result.verdict));
  set_text(json, "summary", summary_sentence(result));
  set_text(json, "description", result.description);
  if (result.incomplete) set_text(json, "limit", limit_sentence(result));
  json["coverage"] = texts(closing_facts(result));
  json["warnings"] = Json::array();
  for (const Warning& warning : result.warnings)
    json["warnings"].push_back(printable(warning_caption(warning)));
  set_text(json, "command", reproducing_command(result));
  json["findings"] = Json::array();
  for (const Explanation& finding : result.findings) json["findings"].push_back(finding_json(finding));
  return json;
}

/// JSON with no `<`, so that nothing in it can end its script element.
std::string script_data(const CheckReport& report) {
  Json json;
  json["results"] = Json::array();
  for (const CheckResult& result : report.results) json["results"].push_back(result_json(result));
  json["errors"] = Json::array();
  for (const Diagnostic& error : report.errors) json["errors"].push_back(render(error));
  std::string data;
  for (const char letter : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    data += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return data;
}

/// The viewer's files of one kind, without indentation and lines that hold only a comment.
std::string viewer_text(std::string_view extension) {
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

std::string title_of(const CheckReport& report) {
  if (report.results.size() != 1) return "unwedge: " + counted(report.results.size(), "check");
  return fmt::format("{}: {}", name_of(report.results[0].verdict), subject(report.results[0]));
}

}  // namespace

std::string render_html(const CheckReport& report) {
  std::string text;
  for (const Diagnostic& error : report.errors) text += render(error);
  return fmt::format(kPage, fmt::arg("title", markup_text(title_of(report))),
                     fmt::arg("style", viewer_text(".css")),
                     fmt::arg("text", markup_text(text + render_text(report))),
                     fmt::arg("data", script_data(report)), fmt::arg("script", viewer_text(".js")));
}

}  // namespace unwedge::report
