#pragma once

#include <string>

#include "commands/check/check.h"
#include "commands/replay/result.h"
#include "commands/replay/retrace.h"
#include "system/system.h"

namespace unwedge {

struct RecheckResult {
  bool stands = false;
  std::string sentence;
};

/// Whether a saved finding is still one, at the end of its trace in today's system. Throws LimitReached.
RecheckResult recheck(const System& system, const SavedTrace& saved, const ReplayedPath& way,
                      const CheckOptions& options);

}  // namespace unwedge
