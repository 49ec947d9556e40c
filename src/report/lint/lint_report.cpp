#include "report/lint/lint_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/phrases.h"
#include "report/json.h"
#include "report/junit.h"
#include "report/phrases.h"
#include "report/sarif.h"

namespace unwedge::report {

std::string render(const LintReport& report, std::string_view format) {
  if (format == "sarif") return render_sarif(report);
  if (format == "junit") return render_junit(report);
  if (format == "text") {
    return fmt::format(
        "{}, {}{}\n", counted(report.loaded.files.size(), "file"),
        report.loaded.errors.empty() ? "no errors" : counted(report.loaded.errors.size(), "error"),
        report.warnings.empty() ? "" : ", " + counted(report.warnings.size(), "warning"));
  }
  Json json;
  json["schema"] = kSchema;
  json["files"] = report.loaded.files;
  json["results"] = Json::array();
  json["errors"] = json_of(report.loaded.errors);
  json["warnings"] = json_of(report.warnings);
  return dump(json);
}

}  // namespace unwedge::report
