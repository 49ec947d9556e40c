#include "commands/simulate/result.h"

#include <algorithm>

namespace unwedge {

std::string_view name_of(RunEnding ending) {
  constexpr std::array<std::string_view, 7> kNames = {"invalid",    "violation", "deadlock", "livelock",
                                                      "incomplete", "slow",      "ok"};
  return kNames[static_cast<std::size_t>(ending)];
}

std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, UINT64_MAX - a);
}

void RunTally::add(const RunTally& other) {
  for (const RunEnding ending : kRunEndings) {
    (*this)[ending].count += other[ending].count;
    (*this)[ending].first = std::min((*this)[ending].first, other[ending].first);
  }
  ok_at_horizon += other.ok_at_horizon;
  steps += other.steps;
  traced += other.traced;
  const auto added =
      times_to_goal.insert(times_to_goal.end(), other.times_to_goal.begin(), other.times_to_goal.end());
  std::inplace_merge(times_to_goal.begin(), added, times_to_goal.end());
  for (const auto& [step, time] : other.waited) waited[step] = capped_sum(waited[step], time);
  for (const auto& [property, count] : other.reached) reached[property] += count;
}

std::uint64_t RunTally::runs() const {
  std::uint64_t total = 0;
  for (const Runs& alike : endings) total += alike.count;
  return total;
}

RunEnding RunTally::worst() const {
  RunEnding worst = RunEnding::Ok;
  for (const RunEnding ending : kRunEndings) {
    if ((*this)[ending].count > 0) worst = std::min(worst, ending);
  }
  return worst;
}

RunEnding worst_of(const SimulatedScenario& study) {
  RunEnding worst = RunEnding::Ok;
  for (const SweepPoint& point : study.points) worst = std::min(worst, point.tally.worst());
  return worst;
}

}  // namespace unwedge
