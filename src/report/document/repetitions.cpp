#include "report/document/repetitions.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/phrases.h"

namespace unwedge::report {
namespace {

/// The search takes time in proportion to this, and a reader would not see a longer round as one.
constexpr std::size_t kLongestPeriod = 200;
/// Fewer are as quickly read as a note about them.
constexpr std::size_t kFewestRounds = 3;

bool does_the_same(const Trace::Step& a, const Trace::Step& b) {
  const auto is_same = [](const Trace::Change& x, const Trace::Change& y) {
    return x.name.full == y.name.full && x.value == y.value;
  };
  return !a.time.empty() && a.name.full == b.name.full && a.outcome == b.outcome &&
         std::ranges::equal(a.changes, b.changes, is_same);
}

}  // namespace

std::vector<Repetition> repetitions_in(const std::vector<Trace::Step>& steps) {
  std::vector<Repetition> found;
  std::size_t shown_from = 0;
  for (std::size_t first = 1; first < steps.size(); ++first) {
    Repetition best{first};
    for (std::size_t period = 1; period <= std::min(first - shown_from, kLongestPeriod); ++period) {
      std::size_t end = first;
      while (end + 1 < steps.size() && does_the_same(steps[end], steps[end - period])) ++end;
      const std::size_t rounds = (end - first) / period;
      if (rounds >= kFewestRounds && rounds * period > best.rounds * best.period)
        best = {first, period, rounds};
    }
    if (best.rounds == 0) continue;
    found.push_back(best);
    first += best.period * best.rounds;
    shown_from = first;
  }
  return found;
}

std::string repetition_sentence(const Repetition& repetition) {
  return fmt::format("... the last {} {}",
                     repetition.period == 1 ? "step repeats" : counted(repetition.period, "step") + " repeat",
                     counted(repetition.rounds, "more time"));
}

}  // namespace unwedge::report
