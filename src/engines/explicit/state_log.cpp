#include "engines/explicit/state_log.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace unwedge {
namespace {

constexpr unsigned kQuarterBits = 16;
constexpr Word kQuarter = 0xFFFF;
/// Past this, a position does not fit in half a unit, and every state is kept whole.
constexpr std::size_t kWidestForDifferences = 16'384;

Word word_at(const std::uint32_t* whole, std::size_t index) {
  Word word = 0;
  std::memcpy(&word, whole + 2 * index, sizeof word);
  return word;
}

std::size_t word_of(std::uint32_t difference) {
  return (difference >> kQuarterBits) / 4;
}

Word flips_of(std::uint32_t difference) {
  return (difference & kQuarter) << ((difference >> kQuarterBits) % 4 * kQuarterBits);
}

}  // namespace

StateLog::StateLog(std::size_t words, Budget& budget)
    : words_(words),
      units_(words * sizeof(Word) / sizeof(Unit)),
      slot_words_(is_compressed() ? 1 : words),
      chunk_shift_(
          static_cast<unsigned>(std::bit_width((Pages::kHugePage / sizeof(Word) - 1) / slot_words_))),
      charge_(budget) {}

std::size_t StateLog::bytes_per_state() const {
  constexpr std::size_t kUsualRecord = 40;
  return slot_words_ * sizeof(Word) + (is_compressed() ? kUsualRecord : 0);
}

void StateLog::reserve(std::size_t capacity) {
  charge_.add((capacity - capacity_) * slot_words_ * sizeof(Word));
  capacity_ = capacity;
  while (chunks_.size() << chunk_shift_ < capacity) {
    chunks_.emplace_back((slot_words_ * sizeof(Word)) << chunk_shift_,
                         chunks_.empty() ? Pages::Size::Small : Pages::Size::Huge);
    chunk_starts_.push_back(chunks_.back().as<Word>());
  }
}

void StateLog::make_room() {
  constexpr std::size_t kSmallArenas = 8;
  const std::size_t usual =
      arenas_.size() < kSmallArenas ? Pages::kHugePage / kSmallArenas : Pages::kHugePage;
  const std::size_t bytes = std::max(usual, 4 * (units_ + kHeader) * sizeof(Unit));
  charge_.add(bytes);
  arenas_.emplace_back(bytes, Pages::Size::Huge);
  next_ = arenas_.back().as<Unit>();
  free_units_ = bytes / sizeof(Unit);
  whole_ = nullptr;
}

const StateLog::Unit* StateLog::record(std::uint32_t index) const {
  const Word place = *slot(index, 1);
  return arenas_[place >> 32].as<Unit>() + static_cast<std::uint32_t>(place);
}

void StateLog::copy(std::size_t first, std::size_t count, Word* destination) const {
  const std::size_t chunk_size = std::size_t{1} << chunk_shift_;
  while (count > 0) {
    const std::size_t part = is_compressed() ? 1 : std::min(count, chunk_size - first % chunk_size);
    const auto index = static_cast<std::uint32_t>(first);
    if (is_compressed()) {
      view(index, words_, destination);
    } else {
      std::copy_n(slot(index, words_), part * words_, destination);
    }
    destination += part * words_;
    first += part;
    count -= part;
  }
}

const Word* StateLog::view(std::uint32_t index, std::size_t width, Word* scratch) const {
  const Unit* const found = record(index);
  std::memcpy(scratch, found - found[0] + kHeader, width * sizeof(Word));
  for (std::size_t at = 0; at < found[1]; ++at)
    scratch[word_of(found[kHeader + at])] ^= flips_of(found[kHeader + at]);
  return scratch;
}

bool StateLog::matches(std::uint32_t index, const Word* state, std::size_t width) const {
  const Unit* const found = record(index);
  const Unit* const whole = found - found[0] + kHeader;
  const Unit* difference = found + kHeader;
  const Unit* const end = difference + found[1];
  for (std::size_t word = 0; word < width; ++word) {
    Word stored = word_at(whole, word);
    for (; difference != end && word_of(*difference) == word; ++difference) stored ^= flips_of(*difference);
    if (stored != state[word]) return false;
  }
  return true;
}

/// States drift away from the whole one. Once a difference costs more than the states since then have on
/// average, that one included, it is cheaper to start again.
bool StateLog::try_append_difference(const Word* state) {
  if (whole_ == nullptr || words_ > kWidestForDifferences) return false;
  const std::size_t most =
      std::min(units_, kHeader + static_cast<std::size_t>(next_ - whole_) / states_since_whole_);
  std::size_t count = 0;
  for (std::size_t word = 0; word < words_; ++word) {
    Word flips = word_at(whole_ + kHeader, word) ^ state[word];
    for (std::size_t position = 4 * word; flips != 0; flips >>= kQuarterBits, ++position) {
      if ((flips & kQuarter) == 0) continue;
      if (kHeader + count >= most) return false;
      next_[kHeader + count++] = static_cast<Unit>(position << kQuarterBits | (flips & kQuarter));
    }
  }
  next_[0] = static_cast<Unit>(next_ - whole_);
  next_[1] = static_cast<Unit>(count);
  return true;
}

void StateLog::append(std::uint32_t index, const Word* state, std::size_t width) {
  *slot(index, 1) = Word{arenas_.size() - 1} << 32 | static_cast<Word>(next_ - arenas_.back().as<Unit>());
  std::size_t used = kHeader + units_;
  if (try_append_difference(state)) {
    used = kHeader + next_[1];
  } else {
    next_[0] = next_[1] = 0;
    std::memcpy(next_ + kHeader, state, width * sizeof(Word));
    whole_ = next_;
    states_since_whole_ = 0;
  }
  ++states_since_whole_;
  next_ += used;
  free_units_ -= used;
}

}  // namespace unwedge
