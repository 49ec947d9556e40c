#include "report/results/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"

namespace unwedge::report {

Share share_of(std::uint64_t count, std::uint64_t runs) {
  if (runs == 0) return {};
  constexpr double kZ = 1.959964;  // Standard deviations that hold 95%.
  const auto total = static_cast<double>(runs);
  const auto hits = static_cast<double>(count);
  const double centre = (hits + kZ * kZ / 2) / (total + kZ * kZ);
  const double margin = kZ / (total + kZ * kZ) * std::sqrt(hits * (total - hits) / total + kZ * kZ / 4);
  return {hits / total, count == 0 ? 0 : centre - margin, count == runs ? 1 : centre + margin};
}

std::int64_t percentile(const std::vector<std::int64_t>& times, unsigned percent) {
  return times[std::max<std::size_t>(1, (times.size() * percent + 99) / 100) - 1];
}

Histogram histogram_of(const std::vector<std::int64_t>& times) {
  constexpr std::int64_t kBins = 16;  // Enough for a shape, and few enough for a line each in a terminal.
  const std::int64_t bulk = percentile(times, 99) - times.front();
  const bool has_tail = times.back() - times.front() > bulk + bulk / 4;
  const std::int64_t span = has_tail ? bulk : times.back() - times.front();
  Histogram histogram{.width = round_duration(span, kBins)};
  histogram.start = times.front() / histogram.width * histogram.width;
  const auto bin_of = [&](std::int64_t time) { return (time - histogram.start) / histogram.width; };
  const std::int64_t last = std::min(bin_of(times.back()), bin_of(times.front() + span) + 1);
  histogram.is_last_open = bin_of(times.back()) > last;
  histogram.counts.resize(last + 1);
  for (const std::int64_t time : times) ++histogram.counts[std::min(bin_of(time), last)];
  return histogram;
}

std::vector<StepWaitTime> waits_of(const RunTally& tally) {
  double total = 0;
  for (const auto& [step, time] : tally.waited) total += static_cast<double>(time);
  std::vector<StepWaitTime> waits;
  for (const auto& [step, time] : tally.waited) {
    if (time > 0 && tally.traced > 0)
      waits.push_back(
          {step, static_cast<double>(time) / total, static_cast<std::int64_t>(time / tally.traced * 1000)});
  }
  std::ranges::stable_sort(waits, std::greater(), &StepWaitTime::share);
  return waits;
}

std::string percent_text(double share) {
  if (share == 0 || share == 1) return share == 0 ? "0%" : "100%";
  double edge = std::min(share, 1 - share);
  int decimals = 1;
  for (; decimals < 7 && edge < 0.001; ++decimals) edge *= 10;
  return fmt::format("{:.{}f}%", share * 100, decimals);
}

std::string percentile_phrase(const RunTally& tally) {
  if (tally.times_to_goal.front() == tally.times_to_goal.back())
    return rough_duration(tally.times_to_goal.front());
  std::vector<std::string> parts;
  parts.reserve(kPercentiles.size());
  for (const auto& [name, percent] : kPercentiles)
    parts.push_back(fmt::format("{} {}", name, rough_duration(percentile(tally.times_to_goal, percent))));
  return listed(parts);
}

std::string bin_label(const Histogram& histogram, std::size_t bin) {
  const std::int64_t from = histogram.start + static_cast<std::int64_t>(bin) * histogram.width;
  const bool is_open = histogram.is_last_open && bin + 1 == histogram.counts.size();
  return duration_text(from) + ".." + (is_open ? "" : duration_text(from + histogram.width));
}

}  // namespace unwedge::report
