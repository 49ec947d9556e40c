#pragma once

#include <string>

#include "commands/check/result.h"
#include "commands/test/result.h"
#include "report/lint/lint_report.h"

namespace unwedge::report {

struct JunitCase {
  enum class Outcome { Pass, Failure, Error };

  std::string file;
  std::string name;
  int line = 0;
  std::optional<double> seconds;
  Outcome outcome = Outcome::Pass;
  std::string type;
  std::string message;
  std::string details;
};

std::string junit_document(std::vector<JunitCase> cases, const std::vector<Diagnostic>& errors);

// A suite for each file. A finding is a failure; bad input and a check without a verdict are errors.
std::string render_junit(const CheckReport& report);
std::string render_junit(const TestReport& report);
std::string render_junit(const LintReport& report);

}  // namespace unwedge::report
