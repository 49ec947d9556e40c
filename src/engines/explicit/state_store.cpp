#include "engines/explicit/state_store.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "engines/explicit/workers.h"
#include "engines/tuning.h"

namespace unwedge {
namespace {

constexpr std::size_t kSlots = 12;
constexpr std::size_t kStatesPerBucket = 9;
constexpr std::size_t kLookAhead = 24;

template <class Width>
[[gnu::always_inline]] inline std::uint64_t hash_of(const Word* state, Width width) {
  return XXH3_64bits(state, width * sizeof(Word));
}

/// Never 0, which marks a free slot.
Word tag_of(std::uint64_t hash) {
  return std::max<Word>(hash & 0xFF, 1);
}

}  // namespace

/// Slot n has its tag in byte n / 2 of word n % 2. The top bytes hold the count and the overflow mark.
struct alignas(64) StateStore::Bucket {
  static constexpr unsigned kTopByte = 56;

  std::array<std::atomic<Word>, 2> tags;
  std::array<std::atomic<std::uint32_t>, kSlots> ids;

  /// Sets bit 8 * (n / 2) + 4 * (n % 2) for each slot n with this tag.
  Word matches(Word tag) const {
    constexpr Word kLow = 0x7F7F'7F7F'7F7F'7F7F;
    constexpr Word kHigh = 0x0000'8080'8080'8080;
    const auto zero_bytes = [](Word word) { return ~(((word & kLow) + kLow) | word) & kHigh; };
    const Word spread = tag * 0x0101'0101'0101'0101;
    return zero_bytes(tags[0].load(std::memory_order_acquire) ^ spread) >> 7 |
           zero_bytes(tags[1].load(std::memory_order_acquire) ^ spread) >> 3;
  }

  /// The id in the first matching slot. Any id, if there is no match.
  StateId first(Word matches) const {
    const int slot = std::countr_zero(matches | Word{1} << (4 * (kSlots - 1))) / 4;
    return StateId(ids[slot].load(std::memory_order_relaxed));
  }

  bool overflowed() const { return tags[1].load(std::memory_order_relaxed) >> kTopByte != 0; }

  bool try_add(Word tag, StateId id) {
    const auto add_to = [](std::atomic<Word>& word, Word amount) {
      word.store(word.load(std::memory_order_relaxed) + amount, std::memory_order_release);
    };
    const std::size_t slot = tags[0].load(std::memory_order_relaxed) >> kTopByte;
    if (slot == kSlots) {
      if (!overflowed()) add_to(tags[1], Word{1} << kTopByte);
      return false;
    }
    ids[slot].store(id.index, std::memory_order_relaxed);
    add_to(tags[0], Word{1} << kTopByte);
    add_to(tags[slot % 2], tag << (slot / 2 * 8));
    return true;
  }
};

void Lookup::resize(std::size_t count, std::size_t words) {
  size = count;
  if (ids.size() >= count) return;
  states.resize(count * words);
  hashes.resize(count + kLookAhead);
  ids.resize(count);
  to_compare.resize(count);
  to_search.resize(count);
}

StateStore::StateStore(std::size_t words, Budget& budget, std::uint64_t most_states)
    : words_(words),
      budget_(budget),
      charge_(budget),
      most_states_(std::min(most_states, budget.limits().max_states)),
      table_(sizeof(Bucket), Pages::Size::Small),
      buckets_(1),
      log_(words, budget) {}

std::vector<Word> StateStore::packed(StateId id) const {
  std::vector<Word> state(words_);
  copy(id, 1, state.data());
  return state;
}

StateStore::Bucket* StateStore::home(std::uint64_t hash) const {
  return table_.as<Bucket>() + (((hash >> 32) * buckets_) >> 32);
}

StateStore::Bucket* StateStore::next(Bucket* bucket) const {
  return bucket + 1 == table_.as<Bucket>() + buckets_ ? table_.as<Bucket>() : bucket + 1;
}

template <class Width>
[[gnu::always_inline]] inline StateId StateStore::find(const Word* state, std::uint64_t hash,
                                                       Width width) const {
  for (Bucket* bucket = home(hash);; bucket = next(bucket)) {
    for (Word matches = bucket->matches(tag_of(hash)); matches != 0; matches &= matches - 1) {
      const StateId id = bucket->first(matches);
      if (log_.matches(id.index, state, width)) return id;
    }
    if (!bucket->overflowed()) return kNoState;
  }
}

StateId StateStore::find(const Word* state) const {
  return with_width(words_, [&](auto width) { return find(state, hash_of(state, width), width); });
}

void StateStore::find_all(Lookup& lookup) const {
  with_width(words_, [&](auto width) { find_all(lookup, width); });
}

// Whether a state is known cannot be predicted, so the passes sort states into lists instead of branching.
template <class Width>
void StateStore::find_all(Lookup& lookup, Width width) const {
  const auto count = static_cast<std::uint32_t>(lookup.size);
  const Word* const states = lookup.states.data();
  std::uint64_t* const hashes = lookup.hashes.data();
  StateId* const ids = lookup.ids.data();
  std::uint32_t* const to_compare = lookup.to_compare.data();
  std::uint32_t* const to_search = lookup.to_search.data();
  std::size_t comparisons = 0;
  std::size_t searches = 0;

  const auto start = [&](std::size_t index) {
    hashes[index] = hash_of(states + index * width, width);
    __builtin_prefetch(home(hashes[index]));
  };
  for (std::size_t index = 0; index < std::min<std::size_t>(count, kLookAhead); ++index) start(index);
  for (std::uint32_t index = 0; index < count; ++index) {
    if (index + kLookAhead < count) start(index + kLookAhead);
    const Bucket& bucket = *home(hashes[index]);
    const Word matches = bucket.matches(tag_of(hashes[index]));
    const std::uint32_t absent = matches == 0 ? 1 : 0;
    ids[index].index = bucket.first(matches).index | -absent;
    to_compare[comparisons] = index;
    comparisons += 1 - absent;
    to_search[searches] = index;
    searches += absent & static_cast<std::uint32_t>(bucket.overflowed());
  }

  for (std::size_t at = 0; at < comparisons; ++at) {
    if (at + kLookAhead < comparisons) log_.prefetch(ids[to_compare[at + kLookAhead]].index);
    const std::uint32_t index = to_compare[at];
    if (!log_.matches(ids[index].index, states + index * width, width)) to_search[searches++] = index;
  }

  for (std::size_t at = 0; at < searches; ++at) {
    if (at + kLookAhead / 2 < searches)
      __builtin_prefetch(next(home(hashes[to_search[at + kLookAhead / 2]])));
    const std::uint32_t index = to_search[at];
    ids[index] = find(states + index * width, hashes[index], width);
  }
}

[[gnu::always_inline]] inline void StateStore::place(std::uint64_t hash, StateId id) {
  Bucket* bucket = home(hash);
  while (!bucket->try_add(tag_of(hash), id)) bucket = next(bucket);
}

std::size_t StateStore::add_all(const Lookup& lookup, std::span<const Candidate> candidates,
                                std::vector<std::uint16_t>& added) {
  const Word* const states = lookup.states.data();
  const std::uint64_t* const hashes = lookup.hashes.data();
  return with_width(words_, [&](auto width) {
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      if (at + kLookAhead / 2 < candidates.size()) {
        __builtin_prefetch(home(hashes[candidates[at + kLookAhead / 2].index]), 1);
      }
      const Word* const state = states + candidates[at].index * width;
      const std::uint64_t hash = hashes[candidates[at].index];
      if (find(state, hash, width) != kNoState) continue;
      if (is_full()) return at;
      const StateId id(size_++);
      log_.append(id.index, state, width);
      place(hash, id);
      added.push_back(candidates[at].label);
    }
    return candidates.size();
  });
}

StateId StateStore::add(const Word* state) {
  if (const StateId known = find(state); known != kNoState) return known;
  if (is_full()) grow(1);
  const StateId id(size_++);
  with_width(words_, [&](auto width) { log_.append(id.index, state, width); });
  place(hash_of(state, words_), id);
  return id;
}

std::size_t StateStore::affordable_capacity() const {
  if (capacity_ >= most_states_) throw LimitReached(Limit::States);
  // Growing rebuilds the table, so it is done in larger strides while their memory hardly matters.
  constexpr std::size_t kSmall = 2'000'000;
  const std::size_t wanted = std::max<std::size_t>(capacity_ * (capacity_ < kSmall ? 4 : 2), 1152);
  // Some memory is left for the search's notes and for finding the ends, which take about this much a state.
  constexpr std::size_t kForEnds = 6;
  const std::size_t bytes_per_state =
      log_.bytes_per_state() + sizeof(Bucket) / kStatesPerBucket + 1 + kForEnds;
  const std::size_t left = budget_.memory_left() - std::min(budget_.memory_left(), capacity_ * kForEnds);
  const std::size_t affordable = capacity_ + left / bytes_per_state;
  if (affordable <= capacity_ + capacity_ / 16) throw LimitReached(Limit::Memory);
  return std::min({wanted, affordable, static_cast<std::size_t>(most_states_)});
}

void StateStore::grow(unsigned threads) {
  if (!log_.has_room()) log_.make_room();
  if (size_ < capacity_) return;
  const std::size_t capacity = affordable_capacity();
  const std::size_t buckets = capacity / kStatesPerBucket + 1;
  log_.reserve(capacity);
  charge_.add((buckets - buckets_) * sizeof(Bucket));
  // The table is rebuilt from the states, so the old one goes before the new one is touched.
  table_ = Pages(buckets * sizeof(Bucket), Pages::Size::Huge);
  buckets_ = buckets;
  capacity_ = capacity;

  const std::size_t parts = std::clamp<std::size_t>(size_ / tuning::kStatesPerRehashThread, 1, threads);
  std::vector<std::vector<StateId>> left_over(parts);
  run_workers(parts, [&](std::size_t part) { place_again(part, parts, left_over[part]); });
  for (const auto& ids : left_over) {
    for (const StateId id : ids) place(hash_of(packed(id).data(), words_), id);
  }
}

// Each thread reads every state but fills only its own stretch of the table, so none needs a lock.
void StateStore::place_again(std::size_t part, std::size_t parts, std::vector<StateId>& left_over) {
  Bucket* const begin = table_.as<Bucket>() + buckets_ * part / parts;
  Bucket* const end = table_.as<Bucket>() + buckets_ * (part + 1) / parts;
  struct Entry {
    Bucket* home;
    std::uint32_t tag;
    StateId id;
  };
  // Short enough that one block is hashed while the buckets of the block before are on their way.
  constexpr std::size_t kBlock = 16;
  std::array<Entry, 4 * kBlock> ring{};
  std::vector<Word> scratch(words_);
  std::size_t listed = 0;
  std::size_t placed = 0;
  const auto place_up_to = [&](std::size_t count) {
    for (; placed < count; ++placed) {
      auto [bucket, tag, id] = ring[placed % ring.size()];
      while (bucket != end && !bucket->try_add(tag, id)) ++bucket;
      if (bucket == end) left_over.push_back(id);
    }
  };
  with_width(words_, [&](auto width) {
    for (std::size_t first = 0; first < size_; first += kBlock) {
      const std::size_t earlier = listed;
      for (StateId id(first), last(std::min(size_, first + kBlock)); id < last; ++id.index) {
        const std::uint64_t hash = hash_of(log_.view(id.index, width, scratch.data()), width);
        Bucket* const bucket = home(hash);
        const std::size_t is_mine =
            static_cast<std::size_t>(bucket - begin) < static_cast<std::size_t>(end - begin);
        __builtin_prefetch(begin + (bucket - begin) * std::ptrdiff_t(is_mine), 1);
        ring[listed % ring.size()] = {bucket, static_cast<std::uint32_t>(tag_of(hash)), id};
        listed += is_mine;
      }
      place_up_to(earlier - std::min(earlier, kBlock / 2));
    }
  });
  place_up_to(listed);
}

}  // namespace unwedge
