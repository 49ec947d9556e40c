#include "report/conform/conformance.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/phrases.h"
#include "report/conform/sentences.h"
#include "report/json.h"
#include "report/markdown_finding.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/shorten.h"
#include "report/text.h"

namespace unwedge::report {
namespace {

constexpr std::size_t kMostEventsShown = 40;
constexpr std::size_t kMostStepsShown = 12;
constexpr const char* kNothingAllowed = "No write at all, apart from a person's remedies.";

std::string allowed_text(const LogMismatch::Allowed& step) {
  return step.changes.empty() ? step.name : fmt::format("{}, so that {}", step.name, listed(step.changes));
}

void write_capped(Page& page, const std::vector<std::string>& lines) {
  for (std::size_t index = 0; index < std::min(lines.size(), kMostStepsShown); ++index)
    page.line("  ", lines[index]);
  if (lines.size() > kMostStepsShown)
    page.line(fmt::format("  ... and {} more", lines.size() - kMostStepsShown));
}

std::vector<std::string> allowed_lines(const LogMismatch& mismatch) {
  std::vector<std::string> lines;
  lines.reserve(mismatch.allowed.size());
  for (const LogMismatch::Allowed& step : mismatch.allowed) lines.push_back(allowed_text(step));
  if (lines.empty()) lines.emplace_back(kNothingAllowed);
  return lines;
}

void write_events(Page& page, const Conformance& told) {
  if (told.events.empty()) return;
  page.heading(told.mismatch ? "The log until then" : "The log");
  const std::size_t digits = std::to_string(told.lines).size();
  for (const auto [index, left_out] : without_middle(told.events.size(), kMostEventsShown)) {
    if (left_out > 0) page.line(fmt::format("  ... {} left out", counted(left_out, "event")));
    const LogEvent& event = told.events[index];
    const std::string lead = fmt::format("{} line {:>{}}  {}  ", index == told.turning_point ? '>' : ' ',
                                         event.line, digits, event.time.substr(event.time.find('T') + 1, 12));
    const std::string blank(lead.size(), ' ');
    page.line(event.silence ? lead.front() + blank.substr(1) : lead, happening(event));
    if (!meaning(event).empty()) page.line(blank + "  ", meaning(event));
  }
}

std::string conformance_text(const Conformance& told) {
  Page page;
  page.line(title_of(told));
  for (const std::string& paragraph : summary_of(told)) page.line("  ", paragraph);
  for (const Warning& warning : told.check.warnings) page.line("  warning: ", warning.message);
  if (told.mismatch) {
    page.heading("Why not");
    write_capped(page, told.mismatch->reasons);
    page.heading("What the spec allowed there");
    write_capped(page, allowed_lines(*told.mismatch));
  }
  write_events(page, told);
  if (told.check.findings.empty()) return page.take();
  page.heading("Diagnosis");
  return page.take() + render_untitled_text(CheckResult{.findings = told.check.findings});
}

void write_list(MarkdownPage& page, const std::string& title, std::vector<std::string> lines) {
  if (lines.empty()) return;
  page.heading(2, title);
  page.text_list(std::move(lines));
}

void write_conformance(MarkdownPage& page, const Conformance& told) {
  page.heading(1, page.text(title_of(told)));
  for (const std::string& paragraph : summary_of(told)) page.block(page.text(paragraph));
  if (told.mismatch) {
    write_list(page, "Why not", told.mismatch->reasons);
    write_list(page, "What the spec allowed there", allowed_lines(*told.mismatch));
  }
  std::vector<std::vector<std::string>> rows = {{"Line", "Time", "Request", "In the spec"}};
  for (const auto [index, left_out] : without_middle(told.events.size(), page.detail().rows)) {
    if (left_out > 0) rows.push_back({"", "", fmt::format("_{} left out._", counted(left_out, "event")), ""});
    const LogEvent& event = told.events[index];
    const std::string line = std::to_string(event.line);
    rows.push_back({index == told.turning_point ? "**" + line + "**" : line, page.text(event.time),
                    page.text(happening(event)), page.text(meaning(event))});
  }
  if (!told.events.empty()) {
    page.heading(2, told.mismatch ? "The log until then" : "The log");
    page.table(rows);
  }
  for (const Explanation& finding : told.check.findings) {
    page.heading(2, "Diagnosis");
    write_finding(page, finding, 3);
  }
  std::vector<std::string> warnings;
  warnings.reserve(told.check.warnings.size());
  for (const Warning& warning : told.check.warnings) warnings.push_back(warning.message);
  write_list(page, "Warnings", warnings);
}

Json event_json(const LogEvent& event) {
  Json json = {{"line", event.line}, {"time", event.time}};
  if (event.silence) {
    json["silence_seconds"] = std::chrono::duration<double>(*event.silence).count();
    return json;
  }
  json["user"] = event.user;
  json["verb"] = event.verb;
  json["resource"] = event.resource;
  json["subresource"] = event.subresource;
  json["namespace"] = event.in_namespace;
  json["name"] = event.name;
  json["code"] = event.code;
  json["instance"] = event.instance;
  json["changes"] = event.changes;
  json["steps"] = event.steps;
  if (!event.holds_back.empty()) json["holds_back"] = event.holds_back;
  return json;
}

Json mismatch_json(const LogMismatch& mismatch) {
  Json json = {
      {"event", event_json(mismatch.event)}, {"reasons", mismatch.reasons}, {"allowed", Json::array()}};
  for (const LogMismatch::Allowed& step : mismatch.allowed)
    json["allowed"].push_back({{"step", step.name}, {"changes", step.changes}});
  return json;
}

Json conformance_json(const Conformance& told) {
  constexpr std::array<const char*, 5> kOutlooks = {"not_judged", "open", "maybe_lost", "lost", "violated"};
  CheckResult check = told.check;
  if (!check.findings.empty()) check.verdict = check.findings.front().verdict;
  Json diagnosis = json_of(check);
  Json json;
  json["schema"] = kSchema;
  for (const char* field : {"file", "scenario", "options"}) json[field] = diagnosis[field];
  json["log"] = told.log;
  json["verdict"] = verdict_of(told);
  json["conforms"] = told.conforms || told.mismatch ? Json(told.conforms) : Json();
  json["incomplete"] = told.incomplete
                           ? Json{{"reason", told.incomplete->reason}, {"message", told.incomplete->message}}
                           : Json();
  json["lines"] = told.lines;
  json["bytes"] = told.bytes;
  json["set_up"] = told.set_up;
  json["ignored"] = told.ignored;
  json["events"] = Json::array();
  for (const LogEvent& event : told.events) json["events"].push_back(event_json(event));
  json["divergence"] = told.mismatch ? mismatch_json(*told.mismatch) : Json();
  json["outlook"] = kOutlooks[static_cast<std::size_t>(told.outlook)];
  json["possible_states"] = told.possible_states;
  json["lost_states"] = told.lost_states;
  json["turning_point"] = told.turning_point ? event_json(told.events[*told.turning_point]) : Json();
  json["diagnosis"] = check.findings.empty() ? Json() : diagnosis;
  json["warnings"] = json_of(check.warnings);
  return json;
}

}  // namespace

std::string render(const Conformance& told, std::string_view format) {
  if (format == "json") return dump(conformance_json(told));
  if (format == "text") return conformance_text(told);
  return MarkdownPage::fitted(kMostMarkdownBytes, [&](MarkdownPage& page) { write_conformance(page, told); });
}

}  // namespace unwedge::report
