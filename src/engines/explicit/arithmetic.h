#pragma once

#include <span>
#include <vector>

#include "engines/explicit/circuit.h"
#include "system/expression.h"

namespace unwedge {

/// An integer in two's complement, lowest bit first. The last wire is the sign, and repeats for ever.
using Bits = std::vector<Wire>;

/// Integer operations as circuits. Each result is wide enough to be exact.
class Arithmetic {
 public:
  explicit Arithmetic(Circuit& circuit) : circuit_(circuit) {}

  static Wire bit(const Bits& number, std::size_t index) {
    return index < number.size() ? number[index] : number.back();
  }
  static Bits constant(Value value);
  static Bits boolean(Wire wire) { return {wire, kFalse}; }
  /// Drops the wires that a number known to lie in `range` does not need.
  static Bits narrow(Bits number, Range range);

  Bits add(const Bits& a, const Bits& b) { return sum(a, b, false); }
  Bits subtract(const Bits& a, const Bits& b) { return sum(a, b, true); }
  Bits multiply(const Bits& a, const Bits& b);
  Bits count(std::span<const Wire> wires);
  Bits choose(Wire condition, const Bits& if_true, const Bits& if_false);
  Wire equal(const Bits& a, const Bits& b);
  Wire less(const Bits& a, const Bits& b) { return subtract(a, b).back(); }
  Wire within(const Bits& number, Range range);

  struct Division {
    Bits quotient;
    Bits remainder;
  };
  /// Truncates toward zero. The result means nothing where the divisor is zero.
  Division divide(const Bits& dividend, const Bits& divisor);

 private:
  Bits sum(const Bits& a, const Bits& b, bool subtract_b);
  Bits negate_if(Wire condition, const Bits& number);

  Circuit& circuit_;
};

}  // namespace unwedge
