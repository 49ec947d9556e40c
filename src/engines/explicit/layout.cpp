#include "engines/explicit/layout.h"

#include <algorithm>
#include <bit>

namespace unwedge {

Layout::Layout(const System& system) {
  for (const Variable& variable : system.variables) {
    const auto width =
        static_cast<unsigned>(std::bit_width(static_cast<Word>(variable.range.high - variable.range.low)));
    fields_.add({bits_, width, variable.range.low});
    bits_ += width;
  }
  words_ = std::max<std::size_t>(1, (bits_ + kWordBits - 1) / kWordBits);
}

std::vector<Word> Layout::pack(const State& state) const {
  std::vector<Word> packed(words_);
  for (const VariableId variable : fields_.ids()) {
    const Field& field = fields_[variable];
    if (field.width == 0) continue;
    const auto code = static_cast<Word>(state[variable] - field.low);
    const std::size_t word = field.first_bit / kWordBits;
    const std::size_t shift = field.first_bit % kWordBits;
    packed[word] |= code << shift;
    if (shift + field.width > kWordBits) packed[word + 1] |= code >> (kWordBits - shift);
  }
  return packed;
}

State Layout::unpack(const Word* packed) const {
  State state(fields_.size());
  for (const VariableId variable : fields_.ids()) state[variable] = read(packed, variable);
  return state;
}

Value Layout::read(const Word* packed, VariableId variable) const {
  const Field& field = fields_[variable];
  if (field.width == 0) return field.low;
  const std::size_t word = field.first_bit / kWordBits;
  const std::size_t shift = field.first_bit % kWordBits;
  Word code = packed[word] >> shift;
  if (shift + field.width > kWordBits) code |= packed[word + 1] << (kWordBits - shift);
  return field.low + static_cast<Value>(code & ((Word{1} << field.width) - 1));
}

}  // namespace unwedge
