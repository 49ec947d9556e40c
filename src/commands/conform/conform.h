#pragma once

#include <chrono>
#include <istream>
#include <optional>
#include <string>

#include "base/budget.h"
#include "commands/check/check.h"
#include "commands/conform/result.h"
#include "kubernetes/audit/timestamp.h"
#include "system/system.h"

namespace unwedge::conform {

struct ConformOptions {
  Limits limits;
  unsigned threads = 1;
  /// Earlier writes are set-up.
  std::optional<kubernetes::audit::Time> since;
  /// How far the clocks of the API servers may differ.
  kubernetes::audit::Time clock_skew{};
  /// How much longer than its declared delay a controller's step may take.
  kubernetes::audit::Time patience = std::chrono::minutes(5);
};

struct Log {
  std::istream* stream = nullptr;
  std::string name;
};

/// Holds an audit log, and perhaps a call log, against a system. Throws InputError.
Conformance conform(const System& system, const Log& audit, const std::optional<Log>& calls,
                    const ConformOptions& options);

}  // namespace unwedge::conform
