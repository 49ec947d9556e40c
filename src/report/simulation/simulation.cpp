#include "report/simulation/simulation.h"

#include <algorithm>

#include "report/simulation/formats.h"

namespace unwedge::report {

std::string_view name_of(Ending ending) {
  constexpr std::array<std::string_view, 7> kNames = {"invalid",    "violation", "deadlock", "livelock",
                                                      "incomplete", "slow",      "ok"};
  return kNames[static_cast<std::size_t>(ending)];
}

std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, UINT64_MAX - a);
}

void Tally::add(const Tally& other) {
  for (const Ending ending : kEndings) {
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

std::uint64_t Tally::runs() const {
  std::uint64_t total = 0;
  for (const Runs& alike : endings) total += alike.count;
  return total;
}

Ending Tally::worst() const {
  Ending worst = Ending::Ok;
  for (const Ending ending : kEndings) {
    if ((*this)[ending].count > 0) worst = std::min(worst, ending);
  }
  return worst;
}

Ending worst_of(const Study& study) {
  Ending worst = Ending::Ok;
  for (const Point& point : study.points) worst = std::min(worst, point.tally.worst());
  return worst;
}

std::string render(const SimulationReport& report, std::string_view format) {
  if (format == "json") return simulation_json(report);
  if (format == "html") return simulation_html(report);
  return format == "text" ? simulation_text(report) : simulation_markdown(report);
}

}  // namespace unwedge::report
