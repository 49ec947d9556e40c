#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/result.h"

namespace unwedge::report {

struct LintReport {
  CheckReport loaded;  ///< The files and their errors, with no results.
  std::vector<Diagnostic> warnings;
  bool is_strict = false;  ///< Whether a warning fails the run.
};

/// The formats are text, which only counts, json, sarif and junit.
std::string render(const LintReport& report, std::string_view format);

}  // namespace unwedge::report
