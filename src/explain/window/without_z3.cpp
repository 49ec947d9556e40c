// Stands in for conditions.cpp, in a build without Z3.

#include "explain/window/conditions.h"

namespace unwedge::smt {

std::optional<TimingWindow> solve_window(const System&, const Path&, const Ordering&, Budget&) {
  return TimingWindow{TimingWindow::Kind::Unknown,
                      "Whether the declared durations allow this ordering was not worked out: this unwedge "
                      "was built without Z3."};
}

}  // namespace unwedge::smt
