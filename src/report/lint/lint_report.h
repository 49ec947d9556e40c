#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/diagnostic.h"

namespace unwedge::report {

struct LintReport {
  std::vector<std::string> files;  ///< Those that were read, with or without mistakes.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  bool is_strict = false;  ///< Whether a warning fails the run.
};

/// The formats are text, which only counts, json, sarif and junit.
std::string render(const LintReport& report, std::string_view format);

}  // namespace unwedge::report
