#include "report/format.h"
#include "report/results/fix.h"

namespace unwedge::report {
namespace {

std::string best_diff(const FixReport& report) {
  return report.proposals.empty() ? "" : printable_diff(report.proposals.front());
}

}  // namespace

Writers diff_writers() {
  return {writer<FixReport>(best_diff)};
}

}  // namespace unwedge::report
