#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "commands/simulate/result.h"

namespace unwedge::report {

/// A share, with Wilson's 95% interval.
struct Share {
  double value = 0;
  double low = 0;
  double high = 1;
};

Share share_of(std::uint64_t count, std::uint64_t runs);

struct Percentile {
  const char* name;
  unsigned percent;
};

inline constexpr std::array<Percentile, 5> kPercentiles = {
    {{"min", 0}, {"p50", 50}, {"p90", 90}, {"p99", 99}, {"max", 100}}};

/// By nearest rank. The times are sorted, and there is at least one.
std::int64_t percentile(const std::vector<std::int64_t>& times, unsigned percent);

struct Histogram {
  std::int64_t start = 0;
  std::int64_t width = 1;
  std::vector<std::uint64_t> counts;
  bool is_last_open = false;  ///< The last bin takes a long tail, which would squeeze the rest.
};

/// The times are as for `percentile`.
Histogram histogram_of(const std::vector<std::int64_t>& times);

struct StepWaitTime {
  std::string step;
  double share = 0;
  std::int64_t mean = 0;  ///< In a run.
};

/// The longest first.
std::vector<StepWaitTime> waits_of(const RunTally& tally);

/// Never "0%" or "100%" for a share that is not.
std::string percent_text(double share);
/// "min 1s, p50 2s, ...". There must be a time to the goal.
std::string percentile_phrase(const RunTally& tally);
/// "1s..2s", or "5s.." for an open last bin.
std::string bin_label(const Histogram& histogram, std::size_t bin);

}  // namespace unwedge::report
