#pragma once

#include <vector>

#include "commands/check/result.h"

namespace unwedge {

struct LintReport {
  CheckReport loaded;  ///< The files and their errors, with no results.
  std::vector<Diagnostic> warnings;
  bool is_strict = false;  ///< Whether a warning fails the run.
};

}  // namespace unwedge
