#include "report/formats/sarif_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "report/formats/json.h"
#include "report/formats/source_files.h"

namespace unwedge::report {

Json& SarifLog::add(const SarifRule& rule, std::string_view text, Json location) {
  const auto index = std::ranges::find(rules_, rule.id, &SarifRule::id) - rules_.begin();
  if (index == std::ssize(rules_)) rules_.push_back(rule);
  Json& json = results_.emplace_back();
  json["ruleId"] = rule.id;
  json["ruleIndex"] = index;
  json["level"] = rule.level;
  json["message"] = sarif_message(text);
  json["locations"].push_back(std::move(location));
  return json;
}

std::string SarifLog::text(const Json& invocation, const Json& base_ids) const {
  Json run;
  Json& driver = run["tool"]["driver"];
  driver["name"] = "unwedge";
  driver["version"] = UNWEDGE_VERSION;
  driver["rules"] = Json::array();
  for (const SarifRule& rule : rules_) {
    Json& json = driver["rules"].emplace_back();
    json["id"] = rule.id;
    if (rule.description.empty()) continue;
    json["shortDescription"] = sarif_message(rule.description);
    json["defaultConfiguration"]["level"] = rule.level;
  }
  run["invocations"].push_back(invocation);
  if (!base_ids.is_null()) run["originalUriBaseIds"] = base_ids;
  run["columnKind"] = "unicodeCodePoints";
  run["results"] = results_;
  Json log;
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";
  log["runs"].push_back(std::move(run));
  return dump(log);
}

/// In a message, braces mark a placeholder and [text](target) a link.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '{' || letter == '}') escaped += letter;
    if (letter == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped += letter;
  }
  return {{"text", escaped}};
}

Json sarif_location(const Location& where) {
  Json json;
  Json& physical = json["physicalLocation"];
  physical["artifactLocation"]["uri"] = uri_of(where.file);
  if (where.line > 0) {
    physical["region"]["startLine"] = where.line;
    physical["region"]["startColumn"] = std::max(1, where.column);
  }
  return json;
}

std::string sarif_sentence(const Diagnostic& error) {
  return error.hint.empty() ? error.message : fmt::format("{} ({})", error.message, error.hint);
}

}  // namespace unwedge::report
