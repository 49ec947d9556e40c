#pragma once

// Picks the state that stands for all of a state's rearrangements, by sorting each group's members. With
// references between members, sorting can leave ties, and then a few states stand for one another's
// rearrangements. That costs states and nothing else: whatever comes out is a rearrangement of what went in.

#include <cstdint>
#include <span>
#include <vector>

#include "engines/explicit/layout.h"
#include "engines/explicit/reduce/group.h"
#include "system/expression.h"

namespace unwedge {

class Canonicalizer {
 public:
  struct Rearrangement {
    std::size_t group = 0;
    std::vector<std::uint32_t> order;
  };

  /// One thread's workspace.
  struct Scratch {
    std::vector<Word> keys;
    std::vector<Word> copy;
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> places;
  };

  Canonicalizer(const Layout& layout, std::span<const Group> groups);

  /// Appends what it did to `done`, unless that is null.
  void sort(Word* state, Scratch& scratch, std::vector<Rearrangement>* done = nullptr) const;
  void undo(Word* state, const Rearrangement& rearrangement, Scratch& scratch) const;
  /// The logarithm, to base 10, of the number of states that a sorted one stands for. Ties make it an
  /// estimate.
  double log_multiplicity(const Word* state, Scratch& scratch) const;

 private:
  struct Bits {
    std::size_t first = 0;
    unsigned width = 0;
  };

  struct Pointer {
    Bits bits;
    std::vector<std::int32_t> member_of;  ///< By value, or -1.
    std::vector<std::uint32_t> part_of;   ///< By value.
    std::vector<std::vector<Value>> values;
    std::int32_t owner = -1;  ///< The member that holds it, if any.
    /// What tells a member that this points at from others: alike for pointers that a symmetry exchanges.
    Word role = 0;
    std::vector<Bits> context;
  };

  /// The same stretch of bits in every member.
  struct Run {
    unsigned width = 0;
    std::vector<std::size_t> firsts;
    bool has_pointer = false;  ///< Its value changes when this group is rearranged, so it is not a key.
  };

  struct Plan {
    std::size_t members = 0;
    std::vector<Run> runs;
    std::vector<Pointer> pointers;
  };

  static Word read(const Word* state, Bits bits);
  static void write(Word* state, Bits bits, Word value);
  static Plan plan_for(const Layout& layout, const Group& group);
  void describe_pointers(const Layout& layout, std::span<const Group> groups);
  /// Returns the length of a member's key.
  static std::size_t make_keys(const Plan& plan, const Word* state, Scratch& scratch);
  void rearrange(const Plan& plan, Word* state, Scratch& scratch) const;

  std::size_t words_;
  std::vector<Plan> plans_;
};

}  // namespace unwedge
