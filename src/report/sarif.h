#pragma once

#include <string>

#include "commands/check/result.h"
#include "commands/test/result.h"
#include "report/lint/lint_report.h"

namespace unwedge::report {

/// For a message, in which braces mark a placeholder and [text](target) a link.
std::string sarif_text(std::string_view text);
std::string_view sarif_tool_version();

// SARIF 2.1.0. Snippets come from the spec files, which are read again for them.
std::string render_sarif(const CheckReport& report);
std::string render_sarif(const TestReport& report);
std::string render_sarif(const LintReport& report);

}  // namespace unwedge::report
