#pragma once

#include <string>

namespace unwedge::report {

/// "Interrupted" or "Stopped by --timeout", for a limit that is named as in Incomplete.
inline std::string stopped_by(const std::string& limit) {
  if (limit == "engine") return "Stopped by the size that the engine can hold";
  return limit == "interrupt" ? "Interrupted" : "Stopped by --" + limit;
}

}  // namespace unwedge::report
