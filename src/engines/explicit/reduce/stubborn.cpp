#include "engines/explicit/reduce/stubborn.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>

#include "engines/tuning.h"

namespace unwedge {
namespace {

void insert(std::vector<Word>& set, std::uint32_t action) {
  set[action / kWordBits] |= Word{1} << (action % kWordBits);
}

bool contains(const std::vector<Word>& set, std::uint32_t action) {
  return ((set[action / kWordBits] >> (action % kWordBits)) & 1) != 0;
}

/// The sets are sparse, and not every processor has an instruction for this.
std::size_t count_bits(Word bits) {
  std::size_t count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

}  // namespace

StubbornSets::StubbornSets(const System& system, const Interference& interference, bool favour_progress)
    : steps_(interference.steps) {
  std::map<ExprId, std::uint32_t> numbers;
  // Many steps wait for one condition, and so for the same enablers.
  std::map<Interference::Actions, IndexRange> enablers;
  for (const Interference::Action& source : interference.actions) {
    const auto first = static_cast<std::uint32_t>(atoms_.size());
    for (const Interference::Atom& atom : source.atoms) {
      const auto [entry, is_new] = numbers.try_emplace(atom.condition, conditions_.size());
      if (is_new) conditions_.push_back(atom.condition);
      const auto [shared, is_first] = enablers.try_emplace(atom.enablers);
      if (is_first) shared->second = add_parts(atom.enablers);
      atoms_.push_back({entry->second, shared->second});
    }
    actions_.push_back({actions_.size() < steps_.size() && system.steps[steps_[actions_.size()]].is_own(),
                        favour_progress && source.makes_progress,
                        {first, static_cast<std::uint32_t>(atoms_.size())},
                        add_parts(source.conflicts)});
  }
}

StubbornSets::IndexRange StubbornSets::add_parts(const Interference::Actions& actions) {
  const auto first = static_cast<std::uint32_t>(parts_.size());
  for (const std::uint32_t action : actions) {
    if (parts_.size() == first || parts_.back().word != action / kWordBits)
      parts_.push_back({action / kWordBits});
    parts_.back().bits |= Word{1} << (action % kWordBits);
  }
  return {first, static_cast<std::uint32_t>(parts_.size())};
}

[[gnu::always_inline]] inline StubbornSets::IndexRange StubbornSets::companions(
    std::uint32_t action, const View& view, const Scratch& scratch) const {
  if (contains(scratch.enabled, action)) return actions_[action].conflicts;
  IndexRange best;
  std::size_t best_cost = std::numeric_limits<std::size_t>::max();
  for (std::uint32_t at = actions_[action].atoms.first; at < actions_[action].atoms.last; ++at) {
    const Atom& atom = atoms_[at];
    if ((view.truth[atom.condition] & view.bit) != 0) continue;
    std::size_t cost = 0;
    for (const auto [word, bits] : parts(atom.enablers)) {
      const Word fresh = bits & ~scratch.set[word];
      cost += count_bits(fresh) + tuning::kCostOfMovingStep * count_bits(fresh & scratch.moving[word]);
      if (cost >= best_cost) break;
    }
    if (cost == 0) return {};
    if (cost < best_cost) {
      best = atom.enablers;
      best_cost = cost;
    }
  }
  return best;
}

std::size_t StubbornSets::close(std::uint32_t seed, std::size_t too_many, const View& view,
                                Scratch& scratch) const {
  std::ranges::fill(scratch.set, 0);
  insert(scratch.set, seed);
  scratch.open.assign(1, seed);
  std::size_t moving = 1;
  for (std::size_t at = 0; at < scratch.open.size(); ++at) {
    for (const auto [word, bits] : parts(companions(scratch.open[at], view, scratch))) {
      Word fresh = bits & ~scratch.set[word];
      moving += count_bits(fresh & scratch.moving[word]);
      // A set that holds an earlier seed is hardly going to be smaller than that seed's was.
      if (moving >= too_many || (fresh & scratch.tried[word]) != 0) return too_many;
      scratch.set[word] |= fresh;
      for (; fresh != 0; fresh &= fresh - 1)
        scratch.open.push_back(word * kWordBits + std::countr_zero(fresh));
    }
  }
  return moving;
}

std::span<const std::uint32_t> StubbornSets::choose(const View& view, Scratch& scratch) const {
  std::span<const std::uint32_t> best = view.moving;
  if (best.size() < 2) return best;
  for (auto* set : {&scratch.enabled, &scratch.moving, &scratch.tried, &scratch.set}) {
    set->assign(actions_.size() / kWordBits + 1, 0);
  }
  for (const std::uint32_t action : view.enabled) insert(scratch.enabled, action);
  for (const std::uint32_t action : view.moving) insert(scratch.moving, action);
  // A set that only goes round a loop is soon widened to every step, so one that makes progress may be
  // larger.
  for (const bool progressing : {true, false}) {
    std::size_t too_many = best.size() - (best.size() < view.moving.size() ? 1 : 0);
    for (const std::uint32_t seed : view.moving) {
      if (too_many <= 1) break;
      if (!actions_[seed].is_own || actions_[seed].makes_progress != progressing) continue;
      if (close(seed, too_many, view, scratch) < too_many) {
        scratch.chosen.clear();
        for (const std::uint32_t action : view.moving) {
          if (contains(scratch.set, action)) scratch.chosen.push_back(action);
        }
        best = scratch.chosen;
        too_many = best.size();
      }
      insert(scratch.tried, seed);
    }
  }
  return best;
}

}  // namespace unwedge
