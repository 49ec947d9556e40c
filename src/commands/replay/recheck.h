#pragma once

#include "commands/replay/retrace.h"

namespace unwedge {

struct Standing {
  bool stands = false;
  std::string sentence;
};

/// Whether a saved finding is still one, at the end of its trace in today's system. Throws LimitReached.
Standing standing_of(const System& system, const SavedTrace& saved, const Retraced& way,
                     const CheckOptions& options);

}  // namespace unwedge
