#include "explain/window/window.h"

#include <algorithm>

#include "explain/window/conditions.h"

namespace unwedge::smt {
namespace {

constexpr std::size_t kLongestTrace = 300;
constexpr std::size_t kMostStretches = 1500;

}  // namespace

std::optional<TimingWindow> window_of(const System& system, const Finding& finding, Budget& budget) {
  const auto declares_delay = [](const Step& step) { return step.is_explored() && step.delay; };
  if (!finding.path || std::ranges::none_of(system.steps, declares_delay)) return std::nullopt;
  TimingWindow unknown{TimingWindow::Kind::Unknown,
                       "Whether the declared durations allow this ordering was not worked out."};
  if (finding.path->steps.size() > kLongestTrace) return unknown;
  const Ordering ordering = ordering_of(system, *finding.path);
  if (std::ranges::none_of(ordering.stretches, [&](const EnabledInterval& stretch) {
        return declares_delay(system.steps[stretch.step]);
      })) {
    return std::nullopt;
  }
  if (ordering.stretches.size() > kMostStretches) return unknown;
  return solve_window(system, *finding.path, ordering, budget).value_or(unknown);
}

}  // namespace unwedge::smt
