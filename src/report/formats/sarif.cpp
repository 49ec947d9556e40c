// The logs of commands that read specs. Snippets come from the spec files, which are read again for them.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/phrases.h"
#include "commands/lint/result.h"
#include "commands/test/result.h"
#include "language/library.h"
#include "report/document/shorten.h"
#include "report/format.h"
#include "report/formats/sarif_log.h"
#include "report/formats/sarif_scan.h"
#include "report/formats/source_files.h"
#include "report/results/phrases.h"
#include "report/results/reproduce.h"
#include "report/results/steps.h"

namespace unwedge::report {
namespace {

// GitHub shows no more locations than these, and refuses a log with ten times as many.
constexpr std::size_t kMostFlowSteps = 490;
constexpr std::size_t kMostRelated = 100;
/// A generated spec may be one line, which every location would repeat.
constexpr std::size_t kLongestSnippet = 1000;

SarifRule rule_of(Verdict verdict) {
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

std::string wait_sentence(const Wait& wait) {
  return wait.name + " " + wait_phrase(wait).plain(Medium::Terminal);
}

/// The steps that an end repeats, without tests unless it has nothing else. For starvation, the whole loop.
std::vector<TraceStep> repeated_steps(const Explanation& finding) {
  std::vector<TraceStep> steps = finding.repeats;
  if (finding.verdict != Verdict::Starvation && !step_names(steps).empty()) {
    std::erase_if(steps, [](const TraceStep& step) { return step.kind == TraceStep::Kind::Test; });
  }
  return steps;
}

std::string explanation(const Explanation& finding) {
  std::string text = headline(finding);
  const auto add = [&](const std::string& sentence) { text += sentence.empty() ? "" : " " + sentence; };
  add(certainty_sentence(finding));
  if (!finding.unmet.empty()) add("Unmet: " + finding.unmet + ".");
  std::vector<std::string> waits;
  for (const Wait& wait : finding.cycle.empty() ? finding.lead_in : finding.cycle) {
    waits.push_back(wait_sentence(wait));
  }
  if (!waits.empty())
    add(fmt::format("{}: {}.", finding.dead_end ? "Dead end" : "Wait cycle", listed(waits, 8)));
  if (finding.dead_end) add(dead_end_sentence(*finding.dead_end));
  if (finding.point_of_no_return) add("Point of no return: " + no_return_sentence(finding));
  if (!finding.workarounds.empty())
    add("Workaround: " + workaround_sentence(finding.workarounds.front()).plain(Medium::Terminal));
  return text;
}

class SpecLog {
 public:
  explicit SpecLog(bool is_strict = false) : is_strict_(is_strict) {}

  void add(const CheckResult& result) {
    if (result.incomplete) add_result(rule_of(Verdict::Incomplete), result, limit_sentence(result), {});
    for (const Explanation& finding : result.findings) {
      const auto where = finding.error ? finding.error->location : finding.property->location;
      add_trace(add_result(rule_of(finding.verdict), result, explanation(finding), where), finding);
    }
    for (const Warning& warning : result.warnings) add_warning(result, warning);
  }

  void add(const TestCase& test) {
    const CheckResult& result = test.result;
    if (test.passed()) {
      for (const Warning& warning : result.warnings) {
        if (is_about_luck(warning)) add_warning(result, warning);
      }
      return;
    }
    std::string text = test.failure + ".";
    if (result.incomplete) text += " " + limit_sentence(result);
    if (!result.findings.empty()) text += " " + explanation(result.findings.front());
    const SarifRule failed{"failed-expectation", "error", "An expect line does not hold"};
    for (const Warning& warning : result.warnings)
      text += is_about_luck(warning) ? " " + warning.message : "";
    Json& json = add_result(result.incomplete || test.is_undecided ? rule_of(Verdict::Incomplete) : failed,
                            result, text, test.location);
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
    log_.add({error.code, std::string(name_of(severity)), kind + " in the input: " + error.code},
             sarif_sentence(error), where);
  }

  std::string text(bool input_was_good) const {
    Json base_ids;
    base_ids["LIBRARY"]["description"] = sarif_message("The component library built into unwedge");
    return log_.text(object("executionSuccessful", input_was_good), base_ids);
  }

 private:
  static bool is_about_luck(const Warning& warning) {
    return warning.code == kPassesByLuck || warning.code == kLuckNotChecked;
  }

  void add_warning(const CheckResult& result, const Warning& warning) {
    const char* level = is_strict_ && is_about_luck(warning) ? "error" : "warning";
    add_result({warning.code, level, "A doubt about a result: " + warning.code}, result, warning.message,
               warning.location);
  }

  /// It is placed in the checked file if it has no place of its own that the user can open.
  Json& add_result(const SarifRule& rule, const CheckResult& result, const std::string& text,
                   const std::optional<Location>& where) {
    const bool has_place = where && !library_path(where->file);
    Json& json = log_.add(rule, subject(result) + ": " + text,
                          location(has_place ? *where : Location{result.file, 1, 1}));
    if (result.scenario) json["properties"]["scenario"] = *result.scenario;
    json["properties"]["reproduce"] = reproducing_command(result);
    return json;
  }

  Json location(const Location& where) {
    const std::optional<std::string> in_library = library_path(where.file);
    Json json = sarif_location({in_library.value_or(where.file), where.line, where.column});
    Json& physical = json["physicalLocation"];
    if (in_library) physical["artifactLocation"]["uriBaseId"] = "LIBRARY";
    if (const auto line = lines_.at(where)) {
      physical["region"]["snippet"] = object("text", clipped(*line, kLongestSnippet));
    }
    return json;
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
      entry["location"]["message"] = sarif_message(text);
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
        related["message"] = sarif_message(wait_sentence(wait));
        json["relatedLocations"].push_back(std::move(related));
      }
    }
  }

  bool is_strict_;
  SourceLines lines_;
  SarifLog log_;
};

template <class Items>
std::string log_of(const Items& items, const std::vector<Diagnostic>& errors, bool is_strict = false) {
  SpecLog log(is_strict);
  for (const Diagnostic& error : errors) log.add(error);
  for (const auto& item : items) log.add(item);
  return log.text(errors.empty());
}

std::string check_sarif(const CheckReport& report) {
  return log_of(report.results, report.errors, report.is_strict);
}

std::string test_sarif(const TestReport& report) {
  return log_of(report.cases, report.errors);
}

std::string lint_sarif(const LintReport& report) {
  SpecLog log;
  for (const Diagnostic& error : report.loaded.errors) log.add(error);
  for (const Diagnostic& warning : report.warnings) log.add(warning, Severity::Warning);
  return log.text(report.loaded.errors.empty());
}

}  // namespace

Writers sarif_writers() {
  return {writer(check_sarif), writer(test_sarif), writer(lint_sarif), writer(scan_sarif)};
}

}  // namespace unwedge::report
