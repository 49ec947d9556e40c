#include "engines/timed/zone.h"

#include <algorithm>

namespace unwedge::timed {

Zone::Zone(const Point& point)
    : clocks_(static_cast<Clock>(point.size())), bounds_(point.size() * point.size()) {
  for (Clock i = 0; i < clocks_; ++i) {
    for (Clock j = 0; j < clocks_; ++j) entry(i, j) = point[i] - point[j];
  }
}

Zone Zone::any(std::size_t clocks) {
  Zone zone{Point(clocks)};
  for (Clock clock = 1; clock < clocks; ++clock) zone.raise(clock);
  return zone;
}

bool Zone::constrain(Clock i, Clock j, Ticks bound) {
  if (bound >= at(i, j)) return true;
  if (sum(at(j, i), bound) < 0) return false;
  for (Clock from = 0; from < clocks_; ++from) {
    const Ticks to_j = sum(at(from, i), bound);
    if (to_j >= at(from, j)) continue;
    for (Clock to = 0; to < clocks_; ++to) entry(from, to) = std::min(at(from, to), sum(to_j, at(j, to)));
  }
  return true;
}

bool Zone::intersect(const Zone& other) {
  for (Clock i = 0; i < clocks_; ++i) {
    for (Clock j = 0; j < clocks_; ++j) {
      if (!constrain(i, j, other.at(i, j))) return false;
    }
  }
  return true;
}

bool Zone::includes(const Zone& other) const {
  return std::equal(bounds_.begin(), bounds_.end(), other.bounds_.begin(), std::greater_equal<>());
}

bool Zone::may_meet(const Zone& other) const {
  for (Clock i = 0; i < clocks_; ++i) {
    for (Clock j = 0; j < clocks_; ++j) {
      if (sum(at(i, j), other.at(j, i)) < 0) return false;
    }
  }
  return true;
}

void Zone::widen(const Zone& other) {
  for (std::size_t index = 0; index < bounds_.size(); ++index)
    bounds_[index] = std::max(bounds_[index], other.bounds_[index]);
}

bool Zone::subtract(const Zone& other, std::vector<Zone>& rest) const {
  if (other.includes(*this)) return true;
  if (!may_meet(other) || !Zone(*this).intersect(other)) return false;
  Zone inside = *this;
  for (Clock i = 0; i < clocks_; ++i) {
    for (Clock j = 0; j < clocks_; ++j) {
      const Ticks bound = other.at(i, j);
      if (bound >= inside.at(i, j)) continue;
      if (Zone outside = inside; outside.constrain(j, i, -bound - 1)) rest.push_back(std::move(outside));
      inside.constrain(i, j, bound);
    }
  }
  return true;
}

Point Zone::lowest() const {
  Point point(clocks_);
  for (Clock clock = 0; clock < clocks_; ++clock) point[clock] = -at(0, clock);
  return point;
}

void Zone::elapse() {
  for (Clock clock = 1; clock < clocks_; ++clock) entry(clock, 0) = kForever;
}

void Zone::rewind() {
  for (Clock clock = 1; clock < clocks_; ++clock) {
    entry(0, clock) = 0;
    for (Clock other = 1; other < clocks_; ++other)
      entry(0, clock) = std::min(at(0, clock), at(other, clock));
  }
}

void Zone::raise(Clock clock) {
  for (Clock other = 0; other < clocks_; ++other) {
    if (other != clock) entry(clock, other) = kForever;
  }
}

void Zone::forget(Clock clock) {
  raise(clock);
  for (Clock other = 0; other < clocks_; ++other) {
    if (other != clock) entry(other, clock) = at(other, 0);
  }
}

void Zone::postpone(const ClockMap& chosen, Ticks least) {
  for (Clock moved = 0; moved < clocks_; ++moved) {
    for (Clock other = 0; other < clocks_; ++other) {
      if (chosen[moved] == 0 || chosen[other] != 0) continue;
      entry(moved, other) = kForever;
      entry(other, moved) = sum(at(other, moved), -least);
    }
  }
}

Zone Zone::carried(const ClockMap& carry) const {
  Zone result{Point(carry.size())};
  for (Clock i = 0; i < result.clocks_; ++i) {
    for (Clock j = 0; j < result.clocks_; ++j) result.entry(i, j) = at(carry[i], carry[j]);
  }
  return result;
}

Zone Zone::mirrored() const {
  Zone result = *this;
  for (Clock i = 0; i < clocks_; ++i) {
    for (Clock j = 0; j < clocks_; ++j) result.entry(i, j) = at(j, i);
  }
  return result;
}

}  // namespace unwedge::timed
