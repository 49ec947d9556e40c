#pragma once

// States are kept exactly, in the order in which they were added, and a hash table finds their ids. A
// hash never stands in for a state: it only picks a bucket and a one-byte tag, and every match is confirmed
// by comparing the states themselves. A bucket is one cache line, and lookups come in batches, so that the
// waits for memory overlap.

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/budget.h"
#include "base/id.h"
#include "engines/explicit/layout.h"
#include "engines/explicit/pages.h"
#include "engines/explicit/state_log.h"

namespace unwedge {

using StateId = Id<struct StateTag>;
constexpr StateId kNoState(std::numeric_limits<std::uint32_t>::max());

/// Packed states to look up, with room for the answers. The vectors only grow.
struct Lookup {
  std::size_t size = 0;
  std::vector<Word> states;
  std::vector<std::uint64_t> hashes;
  std::vector<StateId> ids;
  std::vector<std::uint32_t> to_compare;
  std::vector<std::uint32_t> to_search;

  void resize(std::size_t count, std::size_t words);
};

/// Any number of threads may read while one adds. Growing excludes them all.
class StateStore {
 public:
  StateStore(std::size_t words, Budget& budget, std::uint64_t most_states = Limits::kMostStates);

  /// For the thread that adds.
  std::size_t size() const { return size_; }
  std::vector<Word> packed(StateId id) const;
  void copy(StateId first, std::size_t count, Word* destination) const {
    log_.copy(first.index, count, destination);
  }

  StateId find(const Word* state) const;
  /// Fills in `hashes`, and `ids` with kNoState for the states that are absent.
  void find_all(Lookup& lookup) const;

  /// A state of a Lookup, with a label of the caller's.
  struct Candidate {
    std::uint32_t index = 0;
    std::uint16_t lane = 0;
    std::uint16_t label = 0;
  };

  /// Adds those of the candidates that are still absent, in order, after find_all, and appends their labels
  /// to `added`. Returns how many it dealt with: fewer than all if the store has to grow first.
  std::size_t add_all(const Lookup& lookup, std::span<const Candidate> candidates,
                      std::vector<std::uint16_t>& added);
  /// Throws LimitReached, and leaves the store as it was, if the limits allow no more states.
  void grow(unsigned threads);

  /// Adds one state unless it is there, growing if need be.
  StateId add(const Word* state);

 private:
  struct Bucket;

  bool is_full() const { return size_ == capacity_ || !log_.has_room(); }
  Bucket* home(std::uint64_t hash) const;
  Bucket* next(Bucket* bucket) const;
  template <class Width>
  StateId find(const Word* state, std::uint64_t hash, Width width) const;
  template <class Width>
  void find_all(Lookup& lookup, Width width) const;
  void place(std::uint64_t hash, StateId id);
  void place_again(std::size_t part, std::size_t parts, std::vector<StateId>& left_over);
  std::size_t affordable_capacity() const;

  std::size_t words_;
  Budget& budget_;
  Charge charge_;
  std::uint64_t most_states_;
  Pages table_;
  std::size_t buckets_ = 0;
  std::size_t capacity_ = 0;
  StateLog log_;
  // On a line of its own, since it changes while other threads read the rest.
  alignas(64) std::size_t size_ = 0;
};

}  // namespace unwedge
