#include "engines/runs/shorten.h"

#include <algorithm>

#include "engines/engine.h"
#include "engines/tuning.h"
#include "system/replay.h"
#include "system/tolerant.h"

namespace unwedge::runs {
namespace {

class Shortener {
 public:
  Shortener(Walker& walker, EndChecker& checker, Finding& finding, Work& work)
      : walker_(walker),
        checker_(checker),
        system_(checker.system()),
        best_(finding),
        work_(work),
        intricacy_(intricacy(system_, finding, replay(system_, *finding.path).back())) {}

  void run() {
    // This also makes the end known, so that later tries stop as soon as they enter it.
    try_without(0, 0);
    for (std::size_t before = length() + 1; length() < before;) {
      before = length();
      for (std::size_t stretch = std::max<std::size_t>(length() / 2, 1); stretch > 0; stretch /= 2) {
        for (std::size_t end = length(); end > 0;) {
          const std::size_t first = end - std::min(end, stretch);
          try_without(first, end);
          end = std::min(first, length());
        }
      }
    }
  }

 private:
  std::size_t length() const { return best_.path->steps.size(); }
  bool is_hang() const { return best_.verdict == Verdict::Deadlock || best_.verdict == Verdict::Livelock; }

  void try_without(std::size_t first, std::size_t end) {
    std::vector<StepId> steps = best_.path->steps;
    steps.erase(steps.begin() + std::ptrdiff_t(first), steps.begin() + std::ptrdiff_t(end));
    if (best_.failing_step) steps.push_back(*best_.failing_step);
    std::optional<Finding> found = play(steps);
    if (!found || found->verdict != best_.verdict || found->property != best_.property ||
        found->path->steps.size() >= length())
      return;
    const std::size_t simpler = intricacy(system_, *found, walker_.state());
    if (simpler > intricacy_) return;
    intricacy_ = simpler;
    best_ = std::move(*found);
  }

  std::optional<Finding> play(const std::vector<StepId>& steps) {
    walker_.start(best_.path->start, work_);
    for (const StepId step : steps) {
      if (walker_.has_alarm() && !is_hang()) break;
      if (auto end = is_hang() ? checker_.known_end(walker_) : std::nullopt;
          end && end->verdict == best_.verdict)
        return end;
      const bool is_timeout = system_.steps[step].kind == Step::Kind::Timeout;
      if (is_timeout && !checker_.enter_quiet_state(walker_, work_)) return std::nullopt;
      if (walker_.is_enabled(step) && walker_.take(step, work_) == Walker::Result::Failed)
        return checker_.diagnose(walker_, is_timeout);
    }
    if (is_hang()) return run_on();
    return walker_.has_alarm() ? std::optional(checker_.diagnose(walker_, false)) : std::nullopt;
  }

  std::optional<Finding> run_on() {
    for (std::size_t revisits = 0; !walker_.choices().empty() && revisits < tuning::kSlackInShortening;) {
      if (auto end = checker_.known_end(walker_)) return end;
      if (walker_.path().steps.size() > length() + tuning::kSlackInShortening) return std::nullopt;
      const std::span<const StepId> choices = walker_.choices();
      const Walker::Result result = walker_.take(choices[walker_.steps_taken() % choices.size()], work_);
      if (result == Walker::Result::Failed) return std::nullopt;
      revisits = result == Walker::Result::New ? 0 : revisits + 1;
    }
    return checker_.enter_end(walker_, false, work_);
  }

  Walker& walker_;
  EndChecker& checker_;
  const System& system_;
  Finding& best_;
  Work& work_;
  std::size_t intricacy_;
};

}  // namespace

std::size_t intricacy(const System& system, const Finding& finding, const State& last) {
  constexpr std::size_t kMostPartsCounted = 3;
  const std::size_t parts =
      finding.verdict == Verdict::Deadlock
          ? false_parts(system.expressions, system.properties[*finding.property].condition, last).size()
          : 1;
  return finding.path->steps.size() * (2 + std::min(parts, kMostPartsCounted));
}

void shorten(Walker& walker, EndChecker& checker, Finding& finding, Budget& budget) {
  if (!finding.path || finding.verdict == Verdict::Starvation) return;
  Work work(budget, tuning::kWorkForShortening);
  limit_met_by([&] { Shortener(walker, checker, finding, work).run(); });
}

void shorten(const System& system, Finding& finding, Budget& budget) {
  if (!finding.path || finding.path->steps.empty()) return;
  Walker walker(system);
  EndChecker checker(system);
  shorten(walker, checker, finding, budget);
}

}  // namespace unwedge::runs
