#pragma once

#include <optional>

#include "base/budget.h"
#include "base/progress.h"
#include "commands/check/result.h"
#include "commands/inputs.h"
#include "system/system.h"

namespace unwedge {

struct CheckOptions {
  Limits limits;
  unsigned threads = 1;
  bool reduce = true;
  /// One that `--engine` takes. Without, it is chosen: see engines/portfolio.h.
  std::optional<EngineKind> engine;
  bool keep_going = false;
  bool stats = false;
  /// Whether to work out more than the verdict, the trace and the waits.
  bool in_full = true;
  /// Whether to check a pass for luck even so.
  bool checks_luck = false;
  /// A pass counts only if it is known to need no luck.
  bool is_strict = false;
  ProgressListener on_progress;
};

/// Checks one system. Throws InputError if it has no property.
CheckResult check(const System& system, const CheckOptions& options);

/// Checks every selected scenario.
CheckReport check_all(const Selection& selection, const CheckOptions& options);

}  // namespace unwedge
