#pragma once

// The states themselves, by id. Up to four words are kept as they are. A wider state is kept as its
// difference from an earlier one that is kept whole. States with neighbouring ids are siblings or cousins in
// the search, and differ in a few places however large the fleet is, so this loses nothing and grows slowly.

#include <cstdint>
#include <vector>

#include "base/budget.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/pages.h"

namespace unwedge {

/// Any number of threads may read while one appends. Making room excludes them all.
class StateLog {
 public:
  StateLog(std::size_t words, Budget& budget);

  /// About how much a state takes.
  std::size_t bytes_per_state() const;
  /// These throw LimitReached.
  void reserve(std::size_t capacity);
  void make_room();
  /// Whether a state can be appended, within the capacity, without make_room().
  bool has_room() const { return !is_compressed() || free_units_ >= units_ + kHeader; }

  void copy(std::size_t first, std::size_t count, Word* destination) const;

  // `width` is with_width's: a constant for a state that is kept as it is.

  template <std::size_t kWords>
  const Word* view(std::uint32_t index, std::integral_constant<std::size_t, kWords> /*width*/,
                   Word* /*scratch*/) const {
    return slot(index, kWords);
  }
  const Word* view(std::uint32_t index, std::size_t width, Word* scratch) const;

  template <std::size_t kWords>
  bool matches(std::uint32_t index, const Word* state,
               std::integral_constant<std::size_t, kWords> /*width*/) const {
    Word difference = 0;
    for (std::size_t word = 0; word < kWords; ++word) difference |= slot(index, kWords)[word] ^ state[word];
    return difference == 0;
  }
  bool matches(std::uint32_t index, const Word* state, std::size_t width) const;

  template <std::size_t kWords>
  void append(std::uint32_t index, const Word* state, std::integral_constant<std::size_t, kWords> /*width*/) {
    for (std::size_t word = 0; word < kWords; ++word) slot(index, kWords)[word] = state[word];
  }
  void append(std::uint32_t index, const Word* state, std::size_t width);

  void prefetch(std::uint32_t index) const { __builtin_prefetch(slot(index, slot_words_)); }

 private:
  /// A record is its distance back to the whole state, a count, and that many differences. Each of those is a
  /// position in its upper half, and the bits to flip in that quarter of a word in its lower half. A whole
  /// state has the distance 0 and its words in place of differences.
  using Unit = std::uint32_t;
  static constexpr std::size_t kHeader = 2;

  bool is_compressed() const { return words_ > kWidestConstantWidth; }
  Word* slot(std::uint32_t index, std::size_t words) const {
    return chunk_starts_[index >> chunk_shift_] + (index & ((1U << chunk_shift_) - 1)) * words;
  }
  const Unit* record(std::uint32_t index) const;
  bool try_append_difference(const Word* state);

  std::size_t words_;
  std::size_t units_;       ///< Of a whole state.
  std::size_t slot_words_;  ///< A compressed state's slot says where its record is.
  unsigned chunk_shift_;
  Charge charge_;
  std::size_t capacity_ = 0;
  std::vector<Pages> chunks_;
  std::vector<Word*> chunk_starts_;
  std::vector<Pages> arenas_;

  // On a line of their own, since they change while other threads read the rest.
  alignas(64) Unit* next_ = nullptr;
  std::size_t free_units_ = 0;
  const Unit* whole_ = nullptr;
  std::size_t states_since_whole_ = 0;
};

}  // namespace unwedge
