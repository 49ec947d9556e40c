#include "engines/explicit/pruner.h"

#include <bit>

namespace unwedge {
namespace {

void add_to_lanes(Word lanes, std::size_t group, std::uint32_t action,
                  std::vector<std::vector<std::uint32_t>>& lists) {
  for (; lanes != 0; lanes &= lanes - 1) lists[group * kWordBits + std::countr_zero(lanes)].push_back(action);
}

}  // namespace

Pruner::Pruner(const CompiledSystem& model) : model_(model), taken_(model.kernel().moves.size()) {
  const Kernel& kernel = model.kernel();
  Table<StepId, std::optional<std::size_t>> move_of(model.system().steps.size());
  for (std::size_t move = 0; move < kernel.moves.size(); ++move) move_of[kernel.moves[move].step] = move;
  if (const StubbornSets* stubborn = model.stubborn()) {
    for (const StepId step : stubborn->steps()) move_of_action_.push_back(move_of[step]);
    truth_.resize(stubborn->conditions().size());
  }
  std::size_t probe = truth_.size();
  for (const Symmetry::Twin& twin : model.symmetry().twins) {
    const Kernel::Output when = kernel.probes[probe++];
    if (move_of[twin.step] && move_of[twin.instead] && twin.step != twin.instead) {
      twins_.push_back({*move_of[twin.step], *move_of[twin.instead], when});
    }
  }
}

void Pruner::run(const Batch& batch, const LaneMask& full) {
  for (std::size_t move = 0; move < taken_.size(); ++move) {
    taken_[move] = batch.mask(model_.kernel().moves[move].changes_state);
  }
  pruned_ = {};
  if (model_.stubborn() != nullptr) choose_stubborn_sets(batch, full);
  for (const Twin& twin : twins_) {
    if (taken_[twin.move] == LaneMask{}) continue;
    const LaneMask equal = batch.mask(twin.when);
    for (std::size_t group = 0; group < equal.size(); ++group) {
      taken_[twin.instead][group] |= taken_[twin.move][group] & equal[group];
      taken_[twin.move][group] &= ~equal[group];
    }
  }
}

void Pruner::choose_stubborn_sets(const Batch& batch, const LaneMask& full) {
  const Kernel& kernel = model_.kernel();
  for (auto* lists : {&enabled_, &moving_}) {
    lists->resize(std::max(lists->size(), batch.size()));
    for (std::size_t lane = 0; lane < batch.size(); ++lane) (*lists)[lane].clear();
  }
  for (std::uint32_t action = 0; action < move_of_action_.size(); ++action) {
    if (!move_of_action_[action]) continue;
    const std::size_t move = *move_of_action_[action];
    for (std::size_t group = 0; group * kWordBits < batch.size(); ++group) {
      add_to_lanes(batch.lanes(kernel.moves[move].enabled, group), group, action, enabled_);
      add_to_lanes(taken_[move][group], group, action, moving_);
    }
  }

  for (std::size_t lane = 0; lane < batch.size(); ++lane) {
    const std::size_t group = lane / kWordBits;
    const Word bit = Word{1} << (lane % kWordBits);
    for (std::size_t probe = 0; bit == 1 && probe < truth_.size(); ++probe)
      truth_[probe] = batch.lanes(kernel.probes[probe], group);
    moves_seen_ += moving_[lane].size();
    if (has_lane(full, lane)) continue;
    const StubbornSets::View view{enabled_[lane], moving_[lane], truth_, bit};
    const std::span<const std::uint32_t> chosen = model_.stubborn()->choose(view, scratch_);
    if (chosen.size() == moving_[lane].size()) continue;
    pruned_[group] |= bit;
    moves_left_out_ += moving_[lane].size() - chosen.size();
    for (const std::uint32_t action : moving_[lane]) taken_[*move_of_action_[action]][group] &= ~bit;
    for (const std::uint32_t action : chosen) taken_[*move_of_action_[action]][group] |= bit;
  }
}

}  // namespace unwedge
