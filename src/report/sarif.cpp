#include "report/sarif.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/diagnostic.h"
#include "base/phrases.h"
#include "language/library.h"
#include "report/captions.h"
#include "report/json.h"
#include "report/phrases.h"
#include "report/reproduce.h"
#include "report/shorten.h"
#include "report/source_files.h"

namespace unwedge::report {
namespace {

// GitHub shows no more locations than these, and refuses a log with ten times as many.
constexpr std::size_t kMostFlowSteps = 490;
constexpr std::size_t kMostRelated = 100;
constexpr std::size_t kLongestSnippet = 1000;

struct Rule {
  std::string id;
  std::string level;
  std::string description;
};

Rule rule_of(Verdict verdict) {
  constexpr std::array<const char*, 8> kDescriptions = {
      "The spec can reach a step or a condition that cannot be evaluated",
      "An invariant can be broken",
      "The system can hang with a goal unmet",
      "A goal can be met and undone again for ever",
      "Success takes luck",
      "No state satisfies a condition that should be reachable",
      "Every property holds",
      "A limit ended the search before it had a verdict"};
  return {std::string(name_of(verdict)), "error", kDescriptions[static_cast<std::size_t>(verdict)]};
}

Json object(const char* key, Json value) {
  Json json;
  json[key] = std::move(value);
  return json;
}

Json message(std::string_view text) {
  return object("text", sarif_text(text));
}

std::string explanation(const Explanation& finding) {
  std::string text = headline(finding);
  const auto add = [&](const std::string& sentence) { text += sentence.empty() ? "" : " " + sentence; };
  add(certainty_sentence(finding));
  if (!finding.unmet.empty()) add("Unmet: " + finding.unmet + ".");
  std::vector<std::string> waits;
  for (const Wait& wait : finding.cycle.empty() ? finding.lead_in : finding.cycle) {
    waits.push_back(wait.name + " " + wait_phrase(wait));
  }
  if (!waits.empty())
    add(fmt::format("{}: {}.", finding.dead_end ? "Dead end" : "Wait cycle", listed(waits, 8)));
  if (finding.dead_end) add(dead_end_sentence(*finding.dead_end));
  if (finding.point_of_no_return) add("Point of no return: " + no_return_sentence(finding));
  if (!finding.workarounds.empty()) {
    const Workaround& best = finding.workarounds.front();
    add(fmt::format("Workaround: {} {}.", remedy_names(best), effect_phrase(best)));
  }
  return text;
}

class Log {
 public:
  void add(const CheckResult& result) {
    if (result.incomplete) add_result(rule_of(Verdict::Incomplete), result, limit_sentence(result), {});
    for (const Explanation& finding : result.findings) {
      const auto where = finding.error ? finding.error->location : finding.property->location;
      add_trace(add_result(rule_of(finding.verdict), result, explanation(finding), where), finding);
    }
    for (const Warning& warning : result.warnings) {
      add_result({warning.code, "warning", "A doubt about a result: " + warning.code}, result,
                 warning.message, warning.location);
    }
  }

  void add(const TestCase& test) {
    if (test.passed()) return;
    const CheckResult& result = test.result;
    std::string text = test.failure + ".";
    if (result.incomplete) text += " " + limit_sentence(result);
    if (!result.findings.empty()) text += " " + explanation(result.findings.front());
    const Rule failed{"failed-expectation", "error", "An expect line does not hold"};
    Json& json =
        add_result(result.incomplete ? rule_of(Verdict::Incomplete) : failed, result, text, test.location);
    if (!result.findings.empty()) add_trace(json, result.findings.front());
  }

  void add(const Diagnostic& error, Severity severity = Severity::Error) {
    // Code scanning refuses a result with no location, so one without a file is about the folder.
    Json where = location(error.location.value_or(Location{"."}));
    if (error.location) {
      Json& region = where["physicalLocation"]["region"];
      region["endColumn"] = error.location->column + error.width;
      region["snippet"] = object("text", clipped(error.line_text, kLongestSnippet));
    }
    const std::string kind = severity == Severity::Error ? "A mistake" : "A likely mistake";
    add_entry({error.code, std::string(name_of(severity)), kind + " in the input: " + error.code},
              error.hint.empty() ? error.message : fmt::format("{} ({})", error.message, error.hint), where);
  }

  std::string text(bool input_was_good) const {
    Json run;
    Json& driver = run["tool"]["driver"];
    driver["name"] = "unwedge";
    driver["version"] = UNWEDGE_VERSION;
    driver["rules"] = Json::array();
    for (const Rule& rule : rules_) {
      Json& json = driver["rules"].emplace_back(object("id", rule.id));
      json["shortDescription"] = message(rule.description);
      json["defaultConfiguration"]["level"] = rule.level;
    }
    run["invocations"].push_back(object("executionSuccessful", input_was_good));
    run["originalUriBaseIds"]["LIBRARY"]["description"] = message("The component library built into unwedge");
    run["columnKind"] = "unicodeCodePoints";
    run["results"] = results_;
    Json log = object("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    log["version"] = "2.1.0";
    log["runs"].push_back(std::move(run));
    return dump(log);
  }

 private:
  Json& add_entry(const Rule& rule, const std::string& text, Json where) {
    const auto index = std::ranges::find(rules_, rule.id, &Rule::id) - rules_.begin();
    if (index == std::ssize(rules_)) rules_.push_back(rule);
    Json& json = results_.emplace_back(object("ruleId", rule.id));
    json["ruleIndex"] = index;
    json["level"] = rule.level;
    json["message"] = message(text);
    json["locations"].push_back(std::move(where));
    return json;
  }

  /// It is placed in the checked file if it has no place of its own that the user can open.
  Json& add_result(const Rule& rule, const CheckResult& result, const std::string& text,
                   const std::optional<Location>& where) {
    const bool has_place = where && !library_path(where->file);
    Json& json = add_entry(rule, subject(result) + ": " + text,
                           location(has_place ? *where : Location{result.file, 1, 1}));
    if (result.scenario) json["properties"]["scenario"] = *result.scenario;
    json["properties"]["reproduce"] = reproducing_command(result);
    return json;
  }

  Json location(const Location& where) {
    Json physical;
    const std::optional<std::string> in_library = library_path(where.file);
    physical["artifactLocation"]["uri"] = uri_of(in_library.value_or(where.file));
    if (in_library) physical["artifactLocation"]["uriBaseId"] = "LIBRARY";
    if (where.line > 0) {
      physical["region"]["startLine"] = where.line;
      physical["region"]["startColumn"] = where.column;
    }
    if (const auto line = lines_.at(where)) {
      physical["region"]["snippet"] = object("text", clipped(*line, kLongestSnippet));
    }
    return object("physicalLocation", std::move(physical));
  }

  void add_steps(Json& flow, const std::vector<TraceStep>& steps, const std::string& lead,
                 std::optional<std::size_t> no_return) {
    for (const auto [index, left_out] : without_middle(steps.size(), kMostFlowSteps, no_return)) {
      const TraceStep& step = steps[index];
      std::string text = left_out > 0 ? fmt::format("({} left out) ", counted(left_out, "step")) : "";
      text += (index == no_return ? "Point of no return: " : lead) + step.name;
      if (!step_tag(step).empty()) text += fmt::format(" ({})", step_tag(step));
      if (!step_caption(step).empty()) text += ": " + step_caption(step);
      if (!step.changes.empty()) text += " -> " + assignments(step.changes);
      Json& entry = flow.emplace_back(object("location", location(step.location)));
      entry["location"]["message"] = message(text);
      if (index == no_return) entry["importance"] = "essential";
    }
  }

  void add_trace(Json& json, const Explanation& finding) {
    Json flow = Json::array();
    add_steps(flow, without_resets(finding), "", no_return_index(finding));
    add_steps(flow, repeated_steps(finding), "For ever: ", std::nullopt);
    if (!flow.empty()) json["codeFlows"][0]["threadFlows"][0]["locations"] = std::move(flow);

    std::size_t count = 0;
    for (const auto* waits : {&finding.lead_in, &finding.cycle}) {
      for (const Wait& wait : *waits) {
        if (++count > kMostRelated) return;
        Json related = location(wait.condition_location.line > 0 ? wait.condition_location : wait.location);
        related["id"] = count;
        related["message"] = message(wait.name + " " + wait_phrase(wait));
        json["relatedLocations"].push_back(std::move(related));
      }
    }
  }

  SourceLines lines_;
  std::vector<Rule> rules_;
  Json results_ = Json::array();
};

template <class Items>
std::string log_of(const Items& items, const std::vector<Diagnostic>& errors) {
  Log log;
  for (const Diagnostic& error : errors) log.add(error);
  for (const auto& item : items) log.add(item);
  return log.text(errors.empty());
}

}  // namespace

std::string sarif_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '{' || letter == '}') escaped += letter;
    if (letter == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped += letter;
  }
  return escaped;
}

std::string_view sarif_tool_version() {
  return UNWEDGE_VERSION;
}

std::string render_sarif(const CheckReport& report) {
  return log_of(report.results, report.errors);
}

std::string render_sarif(const TestReport& report) {
  return log_of(report.cases, report.errors);
}

std::string render_sarif(const LintReport& report) {
  Log log;
  for (const Diagnostic& error : report.loaded.errors) log.add(error);
  for (const Diagnostic& warning : report.warnings) log.add(warning, Severity::Warning);
  return log.text(report.loaded.errors.empty());
}

}  // namespace unwedge::report
