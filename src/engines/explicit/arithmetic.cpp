#include "engines/explicit/arithmetic.h"

#include <algorithm>
#include <bit>

namespace unwedge {
namespace {

std::size_t signed_width(Value value) {
  return std::bit_width(static_cast<std::uint64_t>(value < 0 ? ~value : value)) + 1;
}

Bits trimmed(Bits number) {
  while (number.size() > 1 && number.back() == number[number.size() - 2]) number.pop_back();
  return number;
}

}  // namespace

Bits Arithmetic::constant(Value value) {
  Bits number(signed_width(value));
  for (std::size_t index = 0; index < number.size(); ++index) {
    number[index] = Wire::constant(((value >> index) & 1) != 0);
  }
  return number;
}

Bits Arithmetic::narrow(Bits number, Range range) {
  number.resize(std::min(number.size(), std::max(signed_width(range.low), signed_width(range.high))));
  if (range.low >= 0) number.back() = kFalse;
  return number;
}

Bits Arithmetic::sum(const Bits& a, const Bits& b, bool subtract_b) {
  Bits result(std::max(a.size(), b.size()) + 1);
  Wire carry = Wire::constant(subtract_b);
  for (std::size_t index = 0; index < result.size(); ++index) {
    const Wire x = bit(a, index);
    const Wire y = subtract_b ? !bit(b, index) : bit(b, index);
    const Wire odd = circuit_.differ(x, y);
    result[index] = circuit_.differ(odd, carry);
    const Wire passed_on = circuit_.both(odd, carry);
    carry = circuit_.either(circuit_.both(x, y), passed_on);
  }
  return trimmed(std::move(result));
}

Bits Arithmetic::multiply(const Bits& a, const Bits& b) {
  Bits total = constant(0);
  for (std::size_t index = 0; index < b.size(); ++index) {
    if (b[index] == kFalse) continue;
    Bits shifted(index, kFalse);
    for (const Wire wire : a) shifted.push_back(circuit_.both(wire, b[index]));
    const bool is_sign = index + 1 == b.size();
    total = sum(total, shifted, is_sign);
  }
  return total;
}

Bits Arithmetic::count(std::span<const Wire> wires) {
  if (wires.empty()) return constant(0);
  if (wires.size() == 1) return boolean(wires[0]);
  const Bits first_half = count(wires.first(wires.size() / 2));
  return narrow(add(first_half, count(wires.subspan(wires.size() / 2))), {0, std::ssize(wires)});
}

Bits Arithmetic::choose(Wire condition, const Bits& if_true, const Bits& if_false) {
  Bits result(std::max(if_true.size(), if_false.size()));
  for (std::size_t index = 0; index < result.size(); ++index) {
    result[index] = circuit_.choose(condition, bit(if_true, index), bit(if_false, index));
  }
  return trimmed(std::move(result));
}

Wire Arithmetic::equal(const Bits& a, const Bits& b) {
  Wire same = kTrue;
  for (std::size_t index = 0; index < std::max(a.size(), b.size()); ++index) {
    same = circuit_.both(same, !circuit_.differ(bit(a, index), bit(b, index)));
  }
  return same;
}

Wire Arithmetic::within(const Bits& number, Range range) {
  const Wire below = less(number, constant(range.low));
  return circuit_.both(!below, !less(constant(range.high), number));
}

Bits Arithmetic::negate_if(Wire condition, const Bits& number) {
  return condition == kFalse ? number : choose(condition, subtract(constant(0), number), number);
}

Arithmetic::Division Arithmetic::divide(const Bits& dividend, const Bits& divisor) {
  const Bits top = negate_if(dividend.back(), dividend);
  const Bits bottom = negate_if(divisor.back(), divisor);
  Bits quotient(top.size() + 1, kFalse);
  Bits remainder = constant(0);
  for (std::size_t index = top.size(); index-- > 0;) {
    remainder.insert(remainder.begin(), top[index]);
    const Bits reduced = subtract(remainder, bottom);
    quotient[index] = !reduced.back();
    remainder = choose(quotient[index], reduced, remainder);
    // The remainder is below the divisor, and never negative.
    remainder.resize(std::min(remainder.size(), bottom.size()));
    remainder.back() = kFalse;
  }
  return {negate_if(circuit_.differ(dividend.back(), divisor.back()), quotient),
          negate_if(dividend.back(), remainder)};
}

}  // namespace unwedge
