#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/simulation/simulation.h"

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

/// The least of 1, 2 and 5 times a power of ten, or of the round parts of a minute or a day, that divides
/// the span into at most that many parts.
std::int64_t round_duration(std::int64_t span, std::int64_t parts);
std::int64_t round_number(std::int64_t span, std::int64_t parts);

struct Histogram {
  std::int64_t start = 0;
  std::int64_t width = 1;
  std::vector<std::uint64_t> counts;
  bool is_last_open = false;  ///< The last bin takes a long tail, which would squeeze the rest.
};

/// The times are as for `percentile`.
Histogram histogram_of(const std::vector<std::int64_t>& times);

struct Waited {
  std::string step;
  double share = 0;
  std::int64_t mean = 0;  ///< In a run.
};

/// The longest first.
std::vector<Waited> waits_of(const Tally& tally);

}  // namespace unwedge::report
