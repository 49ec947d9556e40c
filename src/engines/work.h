#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

#include "base/budget.h"

namespace unwedge {

/// For --stats alone: no choice may depend on it.
class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Counts what an engine has done. Choices go by this and never by the clock, so that the same input gives
/// the same result on every machine. A unit is about one operation on a decision diagram.
class Work {
 public:
  static constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();
  /// About what one core does in a second. It only makes the other figures readable.
  static constexpr std::uint64_t kSecond = 4'000'000;

  /// `on_tick` is called every few milliseconds, at the same counts on every machine.
  Work(Budget& budget, std::uint64_t most, std::function<void()> on_tick = {})
      : budget_(budget), most_(most), on_tick_(std::move(on_tick)), next_tick_(std::min(most, kTick)) {}

  /// Throws LimitReached, with Limit::Effort once the count passes its bound.
  void spend(std::uint64_t units = 1) {
    done_ += units;
    if (done_ > next_tick_) tick();
  }

  std::uint64_t done() const { return done_; }
  Budget& budget() const { return budget_; }

  /// Runs `task` with at most `units` more. False if that was too few; other limits still throw.
  bool attempt(std::uint64_t units, const std::function<void()>& task);

 private:
  static constexpr std::uint64_t kTick = 50'000;

  void tick();
  void bound(std::uint64_t most);

  Budget& budget_;
  std::uint64_t most_;
  std::function<void()> on_tick_;
  std::uint64_t done_ = 0;
  std::uint64_t next_tick_;
};

}  // namespace unwedge
