#include "engines/timed/acceleration.h"

#include <algorithm>

namespace unwedge::timed {
namespace {

/// The work on zones in which the kept clocks move up, to at most their `limits`.
struct Shift {
  const ClockMap& kept;
  Point limits;

  bool is_kept(Clock clock) const { return kept[clock] != 0; }

  /// Whether a bound on a kept clock says no more than its limit does, and so survives any move.
  bool is_implied(const Zone& zone, Clock i, Clock j) const {
    return zone.at(i, j) >= sum(limits[i], zone.at(0, j));
  }

  std::optional<LoopShift> measure(const Zone& before, const Zone& after) const {
    LoopShift rounds{kept, 0, kLongest};
    for (Clock i = 0; i < before.clocks(); ++i) {
      for (Clock j = 0; j < before.clocks(); ++j) {
        if (i == j || after.at(i, j) == kForever || (is_kept(i) && is_implied(after, i, j))) continue;
        if (before.at(i, j) == kForever) return std::nullopt;
        const Ticks slack = after.at(i, j) - before.at(i, j);
        if (is_kept(i) == is_kept(j) && slack < 0) return std::nullopt;
        if (is_kept(i) && !is_kept(j)) rounds.longest = std::min(rounds.longest, slack);
        if (!is_kept(i) && is_kept(j)) rounds.shortest = std::max(rounds.shortest, -slack);
      }
    }
    const Ticks spread = rounds.longest - rounds.shortest;
    if (spread <= 0) return std::nullopt;
    const Ticks count = (rounds.shortest + spread - 1) / spread;
    if (count > 0 && rounds.shortest > kLongest / count) return std::nullopt;
    rounds.gapless = count * rounds.shortest;
    return rounds;
  }

  /// The moved zone is one only if no bound on four clocks is needed to describe it.
  bool stays_a_zone(const Zone& zone) const {
    std::vector<std::pair<Clock, Clock>> pairs;
    for (Clock moved = 0; moved < zone.clocks(); ++moved) {
      for (Clock other = 0; other < zone.clocks(); ++other) {
        if (is_kept(moved) && !is_kept(other)) pairs.emplace_back(moved, other);
      }
    }
    for (const auto& [i, j] : pairs) {
      if (is_implied(zone, i, j)) continue;
      for (const auto& [k, l] : pairs) {
        if (sum(zone.at(i, k), zone.at(l, j)) > sum(zone.at(i, j), zone.at(l, k))) return false;
      }
    }
    return true;
  }

  std::optional<AcceleratedLoop> apply(const Zone& before, const Zone& after) const {
    const std::optional<LoopShift> rounds = measure(before, after);
    if (!rounds) return std::nullopt;
    Zone zone = before;
    zone.postpone(kept, rounds->gapless);
    for (Clock clock = 1; clock < zone.clocks(); ++clock) {
      if (is_kept(clock) && !zone.constrain(clock, 0, limits[clock])) return std::nullopt;
    }
    if (after.includes(zone) || !stays_a_zone(before)) return std::nullopt;
    return AcceleratedLoop{*rounds, std::move(zone)};
  }
};

}  // namespace

std::optional<AcceleratedLoop> accelerate(const Place& place, const Zone& before, const Zone& after,
                                          const ClockMap& kept, Direction direction) {
  Shift shift{kept, Point(kept.size())};
  if (direction == Direction::Backwards) {
    std::optional<AcceleratedLoop> result = shift.apply(before.mirrored(), after.mirrored());
    if (result) result->zone = result->zone.mirrored();
    return result;
  }
  std::ranges::transform(place.clocks, shift.limits.begin(), &FiringInterval::limit);
  return shift.apply(before, after);
}

}  // namespace unwedge::timed
