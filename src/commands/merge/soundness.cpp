#include "commands/merge/soundness.h"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace unwedge::merge {
namespace {

// These leave room for sums.
constexpr std::int64_t kLatestSoundTime = std::int64_t{1} << 61;
constexpr std::uint64_t kMostSoundRuns = std::uint64_t{1} << 40;

void require_of(const char* what, bool is_sound) {
  if (!is_sound) throw std::invalid_argument(std::string(what) + " cannot be right");
}

bool is_sound_time(std::int64_t time) {
  return time >= 0 && time <= kLatestSoundTime;
}

void require_sound(const Diagnostic& error) {
  constexpr int kWidestLine = 1 << 30;
  require_of("an error's place",
             !error.location || (error.location->column >= 1 && error.location->column <= kWidestLine));
}

void require_sound(const RunTally& tally) {
  for (const RunTally::Runs& alike : tally.endings)
    require_of("a count of runs", alike.count <= kMostSoundRuns);
  for (const auto& [property, count] : tally.reached) require_of("a count of runs", count <= tally.runs());
  const std::vector<std::int64_t>& times = tally.times_to_goal;
  require_of("a count of runs",
             std::max<std::uint64_t>(times.size(), tally.traced) <= tally[RunEnding::Ok].count);
  require_of("a time to the goal",
             std::ranges::is_sorted(times) && std::ranges::all_of(times, is_sound_time));
  std::uint64_t waited = 0;
  for (const auto& [step, time] : tally.waited)
    waited = capped_sum(waited, time / std::max<std::uint64_t>(tally.traced, 1));
  require_of("the time that steps took", waited <= kLatestSoundTime / 1000);
}

void require_sound(const ExampleRun& example) {
  require_of("a run's ending", std::ranges::count(kRunEndings, example.ending) > 0);
  if (example.error) require_sound(*example.error);
  for (const SimulatedStep& step : example.timeline) {
    require_of("a step's time", is_sound_time(step.enabled) && is_sound_time(step.time));
    require_of("a step's tag", std::ranges::all_of(step.tag, [](char c) { return c >= 'a' && c <= 'z'; }));
  }
}

/// The points are a grid, with a value of each swept name.
void require_grid(const std::vector<SweepPoint>& points) {
  require_of("a sweep", !points.empty());
  std::vector<std::set<std::string>> axes(points.front().swept.size());
  for (const SweepPoint& point : points) {
    require_of("a sweep", point.swept.size() == axes.size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      axes[axis].insert(to_text(point.swept[axis].value));
  }
  require_of("a sweep", axes.size() < 2 || axes[0].size() * axes[1].size() <= points.size());
}

}  // namespace

void require_sound(const SimulationReport& report) {
  for (const Diagnostic& error : report.errors) require_sound(error);
  for (const SimulatedScenario& study : report.studies) {
    require_grid(study.points);
    for (const SweepPoint& point : study.points) {
      require_of("the horizon", is_sound_time(point.horizon));
      require_sound(point.tally);
    }
    for (const ExampleRun& example : study.examples) {
      require_of("a run's point", example.point < study.points.size());
      require_sound(example);
    }
  }
}

}  // namespace unwedge::merge
