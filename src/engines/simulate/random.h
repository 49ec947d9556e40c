#pragma once

#include <cstdint>

namespace unwedge::simulate {

/// The SplitMix64 finaliser: a bijection that spreads each bit over all.
constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// The draws of one run. The standard library's distributions differ between vendors, so none is used.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t run) : state_(scrambled(scrambled(seed + kGamma) + run)) {}

  /// Strictly between 0 and 1.
  double unit() { return (static_cast<double>(static_cast<std::int64_t>(next() >> 12)) + 0.5) * 0x1p-52; }
  std::uint32_t below(std::uint32_t count) { return static_cast<std::uint32_t>(unit() * count); }

 private:
  static constexpr std::uint64_t kGamma = 0x9E3779B97F4A7C15;

  std::uint64_t next() { return scrambled(state_ += kGamma); }

  std::uint64_t state_;
};

}  // namespace unwedge::simulate
