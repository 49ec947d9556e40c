#include "explore/savings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "explore/pruner.h"
#include "system/describe.h"

namespace unwedge {
namespace {

std::vector<StateId> sample_of(std::size_t states, std::size_t most = 2000) {
  const std::size_t count = std::min(states, most);
  std::vector<StateId> sample;
  sample.reserve(count);
  for (std::size_t at = 0; at < count; ++at) sample.emplace_back(at * states / count);
  return sample;
}

/// The variable's own name if the file declares it, and otherwise its outermost instance's.
std::string outermost_owner(const System& system, const Variable& variable) {
  InstanceId owner = variable.instance;
  if (owner == InstanceId(0)) return variable.name;
  while (system.instances[owner].instance != InstanceId(0)) owner = system.instances[owner].instance;
  return system.instances[owner].name;
}

}  // namespace

double share_left_out(const StateSpace& space) {
  const std::vector<StateId> sample = sample_of(space.expanded);
  if (space.model.stubborn() == nullptr || sample.empty()) return 0;
  Batch batch(space.model, space.marks);
  const Pruner* pruner = nullptr;
  for (std::span rest(sample); !rest.empty(); rest = rest.subspan(batch.size())) {
    batch.evaluate(space.store, rest.first(std::min(rest.size(), space.lanes_for(1))));
    pruner = batch.pruner();
  }
  if (pruner == nullptr || pruner->moves_seen() == 0) return 0;
  return static_cast<double>(pruner->moves_left_out()) / static_cast<double>(pruner->moves_seen());
}

double log_states_represented(const StateSpace& space) {
  std::vector<double> logs;
  Sorter::Scratch scratch;
  for (const StateId id : sample_of(space.size())) {
    logs.push_back(space.model.sorter()->log_multiplicity(space.store.packed(id).data(), scratch));
  }
  if (logs.empty()) return 0;
  const double largest = std::ranges::max(logs);
  double scaled_sum = 0;
  for (const double log : logs) scaled_sum += std::pow(10, log - largest);
  return largest +
         std::log10(scaled_sum * static_cast<double>(space.size()) / static_cast<double>(logs.size()));
}

std::vector<Multiplier> find_multipliers(const StateSpace& space) {
  constexpr std::size_t kMostValues = 2'000'000;
  const System& system = space.system;
  std::map<std::string, std::vector<VariableId>> variables_of;
  for (const VariableId id : system.variables.ids()) {
    if (system.variables[id].role != Variable::Role::Budget)
      variables_of[outermost_owner(system, system.variables[id])].push_back(id);
  }
  std::vector<State> sample;
  for (const StateId id :
       sample_of(space.size(), std::min<std::size_t>(20'000, kMostValues / (system.variables.size() + 1)))) {
    sample.push_back(space.state(id));
  }

  std::map<std::string, Multiplier> by_name;
  for (const auto& [owner, variables] : variables_of) {
    std::set<std::vector<Value>> seen;
    for (const State& state : sample) {
      std::vector<Value> values;
      values.reserve(variables.size());
      for (const VariableId variable : variables) values.push_back(state[variable]);
      seen.insert(std::move(values));
    }
    const std::string name = without_indexes(owner);
    Multiplier& multiplier = by_name.try_emplace(name, Multiplier{name, 0}).first->second;
    ++multiplier.instances;
    multiplier.states_each = std::max(multiplier.states_each, seen.size());
  }
  std::vector<Multiplier> multipliers;
  for (const auto& [name, multiplier] : by_name) {
    if (multiplier.states_each > 1) multipliers.push_back(multiplier);
  }
  std::ranges::stable_sort(multipliers, std::greater(), [](const Multiplier& multiplier) {
    return static_cast<double>(multiplier.instances) * std::log(multiplier.states_each);
  });
  return multipliers;
}

}  // namespace unwedge
