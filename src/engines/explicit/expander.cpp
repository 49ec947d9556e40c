#include "engines/explicit/expander.h"

#include <algorithm>
#include <numeric>

namespace unwedge {
namespace {

// An absent successor counts as higher, rightly: it will be stored after its parent was.
void mark_rises(const Successors& successors, StateId first, LaneMask& rises) {
  const StateId* const ids = successors.lookup.ids.data();
  const std::uint16_t* const lanes = successors.lanes.data();
  for (const Successors::Run& run : successors.runs) {
    if (!run.move->is_own) continue;
    for (std::size_t index = run.begin, end = run.end; index < end; ++index) {
      const std::uint32_t lane = lanes[index];
      rises[lane / kWordBits] |= Word{ids[index].index > first.index + lane} << (lane % kWordBits);
    }
  }
}

}  // namespace

Expander::Expander(const StateSpace& state_space, const SearchOptions& options)
    : state_space_(state_space),
      options_(options),
      batch_(state_space.model, state_space.marks),
      seen_(state_space.seen) {
  for (const Kernel::Move& move : state_space.kernel.moves) unfired_.push_back(&move);
}

void Expander::expand(Expansion& expansion) {
  batch_.evaluate(state_space_.store, expansion.first, expansion.size, expansion.arrivals);
  expansion.alarm_lane = options_.stop_at ? batch_.first(*options_.stop_at) : std::nullopt;
  note_coverage(expansion.first);
  batch_.generate(&Kernel::Move::may_be_new, expansion.successors);
  state_space_.store.find_all(expansion.successors.lookup);
  list_absent(expansion);
  if (options_.prepare_for_ends) find_rises(expansion);
}

void Expander::report_coverage(StateSpace& state_space) const {
  for (const StepId step : fired_) state_space.fired[step] = true;
  // A batch beyond the point where the search stopped must leave no mark.
  const auto merge = [&](StateId& first, StateId mine) {
    if (mine.index < state_space.expanded) first = std::min(first, mine);
  };
  for (const PropertyId property : seen_.ids()) {
    merge(state_space.seen[property].first_true, seen_[property].first_true);
    merge(state_space.seen[property].first_false, seen_[property].first_false);
  }
}

void Expander::note_coverage(StateId first) {
  std::erase_if(unfired_, [&](const Kernel::Move* move) {
    if (!batch_.first(move->enabled)) return false;
    fired_.push_back(move->step);
    return true;
  });
  for (const PropertyId property : seen_.ids()) {
    for (const bool value : {false, true}) {
      StateId& seen = value ? seen_[property].first_true : seen_[property].first_false;
      if (seen != kNoState) continue;
      if (const auto lane = batch_.first(state_space_.kernel.properties[property], value)) {
        seen = StateId(first.index + *lane);
      }
    }
  }
}

void Expander::list_absent(Expansion& expansion) {
  const Successors& successors = expansion.successors;
  const StateId* const ids = successors.lookup.ids.data();
  const std::uint16_t* const lanes = successors.lanes.data();
  if (by_step_.size() < successors.lookup.size) by_step_.resize(successors.lookup.size);
  StateStore::Candidate* const by_step = by_step_.data();

  std::size_t count = 0;
  for (const Successors::Run& run : successors.runs) {
    const auto move = static_cast<std::uint16_t>(run.move - state_space_.kernel.moves.data());
    for (std::size_t index = run.begin, end = run.end; index < end; ++index) {
      by_step[count] = {static_cast<std::uint32_t>(index), lanes[index], move};
      count += ids[index] == kNoState ? 1 : 0;
    }
  }

  std::array<std::uint32_t, Batch::kMostLanes> all_starts;
  const std::span starts(all_starts.data(), expansion.size);
  std::ranges::fill(starts, 0);
  for (std::size_t at = 0; at < count; ++at) ++starts[by_step[at].lane];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  expansion.absent.resize(count);
  StateStore::Candidate* const by_lane = expansion.absent.data();
  for (std::size_t at = 0; at < count; ++at) by_lane[starts[by_step[at].lane]++] = by_step[at];
}

void Expander::find_rises(Expansion& expansion) {
  expansion.can_move = batch_.mask(state_space_.kernel.has_own_move);
  expansion.can_rise = {};
  mark_rises(expansion.successors, expansion.first, expansion.can_rise);
  if (state_space_.kernel.arrivals == 0) return;
  // The successors that were known to be stored count too. One of them is usually enough.
  for (const bool one_each : {true, false}) {
    LaneMask in_doubt;
    for (std::size_t group = 0; group < kLaneGroups; ++group) {
      in_doubt[group] = expansion.can_move[group] & ~expansion.can_rise[group];
    }
    if (in_doubt == LaneMask{}) return;
    batch_.generate_known(in_doubt, one_each, known_);
    state_space_.store.find_all(known_.lookup);
    mark_rises(known_, expansion.first, expansion.can_rise);
  }
}

}  // namespace unwedge
