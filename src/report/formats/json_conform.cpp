#include <array>
#include <nlohmann/json.hpp>

#include "report/formats/json.h"
#include "report/results/conform.h"

namespace unwedge::report {
namespace {

Json event_json(const LogEvent& event) {
  Json json = {{"line", event.line}, {"time", event.time}};
  if (event.node) json["in_call_log"] = true;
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
  if (!event.shows.empty()) json["shows"] = event.shows;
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

}  // namespace

Json json_of(const Conformance& conformance) {
  constexpr std::array<const char*, 5> kOutlooks = {"not_judged", "open", "maybe_lost", "lost", "violated"};
  CheckResult check = conformance.check;
  if (!check.findings.empty()) check.verdict = check.findings.front().verdict;
  Json diagnosis = json_of(check);
  Json json;
  json["schema"] = kSchema;
  for (const char* field : {"file", "scenario", "options"}) json[field] = diagnosis[field];
  json["log"] = conformance.log;
  json["verdict"] = verdict_of(conformance);
  const bool is_decided = (conformance.conforms || conformance.mismatch) && !conformance.is_provisional;
  json["conforms"] = is_decided ? Json(conformance.conforms) : Json();
  json["incomplete"] = conformance.incomplete ? Json{{"reason", conformance.incomplete->reason},
                                                     {"message", conformance.incomplete->message}}
                                              : Json();
  json["lines"] = conformance.lines;
  json["bytes"] = conformance.bytes;
  json["call_log"] = conformance.call_log ? Json(*conformance.call_log) : Json();
  json["call_lines"] = conformance.call_lines;
  json["set_up"] = conformance.set_up;
  json["ignored"] = conformance.ignored;
  json["events"] = Json::array();
  for (const LogEvent& event : conformance.events) json["events"].push_back(event_json(event));
  json["divergence"] = conformance.mismatch ? mismatch_json(*conformance.mismatch) : Json();
  json["outlook"] = kOutlooks[static_cast<std::size_t>(conformance.outlook)];
  json["possible_states"] = conformance.possible_states;
  json["lost_states"] = conformance.lost_states;
  json["turning_point"] =
      conformance.turning_point ? event_json(conformance.events[*conformance.turning_point]) : Json();
  json["diagnosis"] = check.findings.empty() ? Json() : diagnosis;
  json["warnings"] = json_of(check.warnings);
  return json;
}

}  // namespace unwedge::report
