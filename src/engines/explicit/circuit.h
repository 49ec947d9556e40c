#pragma once

#include <cstdint>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "base/budget.h"

namespace unwedge {

/// A gate's output or its negation.
struct Wire {
  std::uint32_t code = 0;

  static constexpr Wire constant(bool value) { return {value ? 1U : 0U}; }
  constexpr std::uint32_t gate() const { return code >> 1; }
  constexpr bool negated() const { return (code & 1) != 0; }
  constexpr bool is_constant() const { return gate() == 0; }
  constexpr Wire operator!() const { return {code ^ 1}; }
  friend constexpr bool operator==(Wire, Wire) = default;
};

constexpr Wire kFalse = Wire::constant(false);
constexpr Wire kTrue = Wire::constant(true);

/// A Boolean circuit in which equal gates are shared and constants fold. Gate 0 is false, and the
/// inputs follow it.
class Circuit {
 public:
  struct Gate {
    bool is_xor = false;
    Wire left;
    Wire right;
  };

  Circuit(std::size_t inputs, Budget& budget);

  std::size_t inputs() const { return inputs_; }
  const std::pmr::vector<Gate>& gates() const { return gates_; }

  static Wire input(std::size_t index) { return {static_cast<std::uint32_t>(index + 1) << 1}; }
  Wire both(Wire a, Wire b);
  Wire either(Wire a, Wire b) { return !both(!a, !b); }
  Wire differ(Wire a, Wire b);
  Wire choose(Wire condition, Wire if_true, Wire if_false);

 private:
  Wire intern(Gate gate);

  std::size_t inputs_;
  Budget& budget_;
  std::pmr::vector<Gate> gates_;
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> known_;
};

}  // namespace unwedge
