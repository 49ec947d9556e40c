#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "system/interpreter.h"

namespace unwedge {

using Word = std::uint64_t;
constexpr unsigned kWordBits = 64;

/// Packs a state, exactly, into as few bits as its variables' ranges allow.
class Layout {
 public:
  /// Holds the value less the range's low bound. It may run over into the next word.
  struct Field {
    std::size_t first_bit = 0;
    unsigned width = 0;
    Value low = 0;
  };

  explicit Layout(const System& system);

  std::size_t bits() const { return bits_; }
  std::size_t words() const { return words_; }
  const Field& field(VariableId variable) const { return fields_[variable]; }

  std::vector<Word> pack(const State& state) const;
  State unpack(const Word* packed) const;

 private:
  Value read(const Word* packed, VariableId variable) const;

  Table<VariableId, Field> fields_;
  std::size_t bits_ = 0;
  std::size_t words_ = 1;
};

constexpr std::size_t kWidestConstantWidth = 4;

/// Calls `body` with the number of words, as a compile-time constant where it is small.
template <class Body>
decltype(auto) with_width(std::size_t words, Body&& body) {
  switch (words) {
    case 1:
      return body(std::integral_constant<std::size_t, 1>());
    case 2:
      return body(std::integral_constant<std::size_t, 2>());
    case 3:
      return body(std::integral_constant<std::size_t, 3>());
    case kWidestConstantWidth:
      return body(std::integral_constant<std::size_t, kWidestConstantWidth>());
    default:
      return body(words);
  }
}

}  // namespace unwedge
