#pragma once

#include <string>

namespace unwedge::report {

/// "Interrupted" or "Stopped by --timeout", for a limit that is named as in Incomplete.
inline std::string stopped_by(const std::string& limit) {
  return limit == "interrupt" ? "Interrupted" : "Stopped by --" + limit;
}

}  // namespace unwedge::report
