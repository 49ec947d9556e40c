#pragma once

#include <optional>

#include "system/interpreter.h"

namespace unwedge::simulate {

/// What may yet happen from one state, whatever the durations. Where it errs, it says that too much may.
struct Outlook {
  struct Possible {
    bool may_hold = true;
    bool may_break = true;
  };

  Table<PropertyId, Possible> properties;
  bool may_be_invalid = true;
  /// A goal that comes and goes, if the state is in an end where one does.
  std::optional<PropertyId> flapping;
};

/// An outlook found without a search, so for a fleet of any size. It pretends that a variable keeps every
/// value that it is ever given, and takes steps until no variable gains one. A real run can do no more than
/// that.
Outlook rough_outlook(const System& system, const State& state, bool with_faults);

}  // namespace unwedge::simulate
