#include "explain/window/conditions.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/duration.h"
#include "base/phrases.h"
#include "explain/window/timetable.h"
#include "system/describe.h"
#include "system/replay.h"

namespace unwedge::smt {
namespace {

using Lines = std::vector<std::string>;
using WindowKind = TimingWindow::Kind;

constexpr std::size_t kMostOfAKind = 2;

/// Whether the steps, in the order of their times, keep to the delays and end in the same state.
bool is_a_run(const System& system, const Path& path, const std::vector<timed::Ticks>& times) {
  std::vector<Event> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Event event) { return std::pair(times[event], event); });
  timed::TimedPath run{{path.start}};
  for (const Event event : order) {
    run.path.steps.push_back(path.steps[event]);
    run.times.push_back(times[event]);
  }
  return !first_untimely(system, run) && replay(system, run.path).back() == replay(system, path).back();
}

std::string with_bounds(const System& system, const EnabledInterval& stretch) {
  const Step& step = system.steps[stretch.step];
  return fmt::format("{} ({}{})", step.name, describe(stretch.bounds), step.delay ? "" : " by default");
}

std::string sum_of(const System& system, const std::vector<const EnabledInterval*>& stretches) {
  Lines parts;
  parts.reserve(stretches.size());
  for (const EnabledInterval* stretch : stretches) parts.push_back(with_bounds(system, *stretch));
  return parts.size() == 1 ? parts.front() : listed(parts, 4) + " together";
}

/// What the user wrote of a step's condition. Empty if nothing.
std::string condition_of(const System& system, const Step& step) {
  using Origin = Conjunct::Origin;
  Lines parts;
  for (const Conjunct& conjunct : step.guard) {
    const bool is_written = conjunct.origin == Origin::From || conjunct.origin == Origin::When ||
                            conjunct.origin == Origin::Needs;
    if (is_written && !system.expressions.constant_value(conjunct.condition)) {
      parts.push_back(describe_condition(system, system.expressions, conjunct.condition));
    }
  }
  return listed(parts, 3);
}

/// The steps that must wait long beside ordinary work, the longest first.
std::vector<const EnabledInterval*> long_waits(const Ordering& ordering) {
  constexpr timed::Ticks kLong = std::chrono::nanoseconds(std::chrono::seconds(30)).count();
  std::vector<const EnabledInterval*> waits;
  for (const EnabledInterval& stretch : ordering.stretches) {
    const bool is_new = std::ranges::count(waits, stretch.step, &EnabledInterval::step) == 0;
    if (stretch.fires && stretch.bounds.earliest >= kLong && is_new) waits.push_back(&stretch);
  }
  std::ranges::stable_sort(waits, std::greater<>(),
                           [](const EnabledInterval* wait) { return wait->bounds.earliest; });
  waits.resize(std::min(waits.size(), kMostOfAKind));
  return waits;
}

std::string wait_line(const System& system, const Path& path, const EnabledInterval& wait) {
  const Step& step = system.steps[wait.step];
  std::string line =
      fmt::format("Needs {} to pass before {}", duration_text(wait.bounds.earliest), step.name);
  if (const std::string during = condition_of(system, step); !during.empty())
    line += " (with " + during + " throughout)";
  // A timer's process often looks next at what happened meanwhile.
  const auto is_same_process = [&](StepId id) {
    return step.process && system.steps[id].process == step.process;
  };
  const auto next = std::find_if(path.steps.begin() + static_cast<std::ptrdiff_t>(*wait.end) + 1,
                                 path.steps.end(), is_same_process);
  if (next == path.steps.end()) return line + ".";
  const std::string then = condition_of(system, system.steps[*next]);
  return line + (then.empty() ? "" : ", and then " + then) + ".";
}

/// The steps that could be quick, and must sit out much of the longest wait.
void add_holdups(const System& system, const Ordering& ordering, Timetable& timetable,
                 std::set<StepId>& reported, Lines& lines) {
  constexpr std::size_t kMostTries = 8;
  const std::vector<const EnabledInterval*> waits = long_waits(ordering);
  if (waits.empty()) return;
  const timed::Ticks much = waits.front()->bounds.earliest / 4;
  std::size_t tries = 0;
  for (std::size_t index = 0; index < ordering.stretches.size(); ++index) {
    const EnabledInterval& stretch = ordering.stretches[index];
    if (!stretch.bounds.is_forced || stretch.bounds.earliest >= much || stretch.bounds.latest < much)
      continue;
    if (++tries > kMostTries || reported.size() == kMostOfAKind) return;
    const std::chrono::seconds least(timetable.least_seconds(index, much));
    if (least.count() == 0 || !reported.insert(stretch.step).second) continue;
    lines.push_back(fmt::format("Needs {} to take at least {}.", with_bounds(system, stretch),
                                duration_text(std::chrono::nanoseconds(least).count())));
  }
}

/// Pairs of a step that has to wait and one that has to finish meanwhile, where the durations leave that in
/// doubt. The least likely come first.
std::vector<std::pair<std::size_t, std::size_t>> doubtful_pairs(const System& system,
                                                                const Ordering& ordering) {
  const std::vector<EnabledInterval>& all = ordering.stretches;
  const auto first_of = [](const EnabledInterval& stretch) {
    return stretch.causes.empty() ? 0 : stretch.causes.front() + 1;
  };
  const auto typical = [](const EnabledInterval& stretch) {
    const timed::FiringInterval& bounds = stretch.bounds;
    return 1.0 + static_cast<double>(bounds.latest == timed::kForever
                                         ? bounds.earliest
                                         : (bounds.earliest + bounds.latest) / 2);
  };
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t outer = 0; outer < all.size(); ++outer) {
    for (std::size_t inner = 0; inner < all.size(); ++inner) {
      const EnabledInterval& slow = all[outer];
      const EnabledInterval& quick = all[inner];
      if (slow.step == quick.step || !quick.fires || !slow.bounds.is_forced ||
          slow.bounds.earliest >= quick.bounds.latest)
        continue;
      if (first_of(slow) > *quick.end || slow.end.value_or(*quick.end) < *quick.end) continue;
      if (!system.steps[quick.step].delay &&
          (!system.steps[slow.step].delay || !system.steps[quick.step].is_own()))
        continue;
      // A step that is usually far slower than the other makes no condition worth reading.
      if (typical(slow) <= 4 * typical(quick)) pairs.emplace_back(outer, inner);
    }
  }
  std::ranges::stable_sort(
      pairs, {}, [&](const auto& pair) { return typical(all[pair.first]) / typical(all[pair.second]); });
  return pairs;
}

void add_races(const System& system, const Ordering& ordering, Timetable& timetable, Lines& lines) {
  constexpr std::size_t kMostQueries = 40;
  std::set<StepId> reported;
  add_holdups(system, ordering, timetable, reported, lines);
  std::size_t queries = 0;
  for (const auto& [outer, inner] : doubtful_pairs(system, ordering)) {
    const EnabledInterval& slow = ordering.stretches[outer];
    if (reported.contains(slow.step)) continue;
    if (++queries > kMostQueries || reported.size() == kMostOfAKind) return;
    if (!timetable.encloses(outer, inner)) continue;
    reported.insert(slow.step);
    lines.push_back(fmt::format("Needs {} to take longer than {}.", with_bounds(system, slow),
                                with_bounds(system, ordering.stretches[inner])));
  }
}

TimingWindow window_from_timetable(const System& system, const Path& path, const Ordering& ordering,
                                   Budget& budget) {
  Session session(budget);
  Timetable timetable(session, system, ordering);
  std::optional<std::vector<timed::Ticks>> times = timetable.solve();
  const bool is_run = times && is_a_run(system, path, *times);
  Lines waits;
  for (const EnabledInterval* wait : long_waits(ordering)) waits.push_back(wait_line(system, path, *wait));
  Lines conditions = waits;
  if (times) add_races(system, ordering, timetable, conditions);
  if (times && !is_run) {
    timetable.keep_whole_order();
    times = timetable.solve();
    if (times && !is_a_run(system, path, *times))
      throw InternalError("a window's times do not keep to the delays");
  }
  if (times) return {WindowKind::Open, "This ordering can happen with the declared durations.", conditions};

  const Timetable::Conflict conflict = timetable.conflict();
  conditions = {fmt::format("Needs {} to take longer than {}.", sum_of(system, conflict.too_quick),
                            sum_of(system, conflict.too_slow))};
  const auto is_default = [&](const EnabledInterval* stretch) {
    const std::optional<Span> written = system.delay_of(system.steps[stretch->step]).span;
    return !written || system.sources->is_built_in(written->file);
  };
  const bool rests_on_defaults = std::ranges::any_of(conflict.too_quick, is_default) ||
                                 std::ranges::any_of(conflict.too_slow, is_default);
  const std::string others = " Another ordering may still get there: --timed tries them all.";
  if (!timetable.allows_other_durations()) {
    return {
        WindowKind::None,
        "No durations allow this ordering, since a fixed delay would have to differ from itself." + others,
        conditions, rests_on_defaults};
  }
  conditions.insert(conditions.end(), waits.begin(), waits.end());
  return {WindowKind::Closed, "The declared durations rule out this ordering." + others, conditions,
          rests_on_defaults};
}

}  // namespace

std::optional<TimingWindow> solve_window(const System& system, const Path& path, const Ordering& ordering,
                                         Budget& budget) {
  try {
    return window_from_timetable(system, path, ordering, budget);
  } catch (const Timetable::GaveUp&) {
    return std::nullopt;
  } catch (const LimitReached&) {
    return std::nullopt;
  }
}

}  // namespace unwedge::smt
