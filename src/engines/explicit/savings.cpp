#include "engines/explicit/savings.h"

#include <algorithm>
#include <cmath>

#include "engines/explicit/pruner.h"

namespace unwedge {
namespace {

std::vector<StateId> sample_of(std::size_t states, std::size_t most = 2000) {
  const std::size_t count = std::min(states, most);
  std::vector<StateId> sample;
  sample.reserve(count);
  for (std::size_t at = 0; at < count; ++at) sample.emplace_back(at * states / count);
  return sample;
}

}  // namespace

double share_left_out(const StateSpace& state_space) {
  const std::vector<StateId> sample = sample_of(state_space.expanded);
  if (state_space.model.stubborn() == nullptr || sample.empty()) return 0;
  Batch batch(state_space.model, state_space.marks);
  const Pruner* pruner = nullptr;
  for (std::span rest(sample); !rest.empty(); rest = rest.subspan(batch.size())) {
    batch.evaluate(state_space.store, rest.first(std::min(rest.size(), state_space.lanes_for(1))));
    pruner = batch.pruner();
  }
  if (pruner == nullptr || pruner->moves_seen() == 0) return 0;
  return static_cast<double>(pruner->moves_left_out()) / static_cast<double>(pruner->moves_seen());
}

double log_states_represented(const StateSpace& state_space) {
  std::vector<double> logs;
  Canonicalizer::Scratch scratch;
  for (const StateId id : sample_of(state_space.size())) {
    logs.push_back(
        state_space.model.canonicalizer()->log_multiplicity(state_space.store.packed(id).data(), scratch));
  }
  if (logs.empty()) return 0;
  const double largest = std::ranges::max(logs);
  double scaled_sum = 0;
  for (const double log : logs) scaled_sum += std::pow(10, log - largest);
  return largest +
         std::log10(scaled_sum * static_cast<double>(state_space.size()) / static_cast<double>(logs.size()));
}

std::vector<State> sample_states(const StateSpace& state_space, std::size_t most) {
  std::vector<State> sample;
  for (const StateId id : sample_of(state_space.size(), most)) sample.push_back(state_space.state(id));
  return sample;
}

}  // namespace unwedge
