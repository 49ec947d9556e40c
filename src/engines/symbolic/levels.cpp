#include "engines/symbolic/levels.h"

#include <algorithm>

#include "engines/tuning.h"

namespace unwedge::symbolic {

std::optional<std::uint32_t> Domain::index_of(Value value) const {
  const auto found = std::ranges::lower_bound(values, value);
  if (found == values.end() || *found != value) return std::nullopt;
  return static_cast<std::uint32_t>(found - values.begin());
}

Domains first_domains(const System& system, const PossibleValues& possible, std::span<const State> starts) {
  Domains domains;
  for (const VariableId id : system.variables.ids()) {
    const Range bounds = possible[id].bounds;
    std::set<Value> values;
    const bool is_open = bounds.high - bounds.low >= tuning::kWidestListedDomain;
    for (Value value = bounds.low; !is_open && value <= bounds.high; ++value) {
      if (possible[id].has(value)) values.insert(value);
    }
    if (is_open) {
      const std::vector<Value>& initial = system.variables[id].initial;
      for (const State& start : starts) values.insert(start[id]);
      if (starts.empty()) values.insert(initial.begin(), initial.end());
      // With two values it has a place in the order from the start.
      values.insert(*values.begin() == bounds.low ? bounds.high : bounds.low);
    }
    domains.add({{values.begin(), values.end()}, is_open});
  }
  return domains;
}

Levels::Levels(Domains domains, std::span<const VariableId> order, Sharing sharing)
    : domains_(std::move(domains)), digits_(domains_.size()), sizes_{0}, variables_(1) {
  for (const VariableId variable : order) {
    const std::size_t size = domains_[variable].values.size();
    if (size > tuning::kWidestDomain) throw LimitReached(Limit::Effort);
    if (sizes_.size() == 1 || sharing == Sharing::None || sizes_.back() * size > tuning::kWidestSharedLevel) {
      sizes_.push_back(1);
      variables_.emplace_back();
    }
    digits_[variable] = {static_cast<Level>(sizes_.size() - 1), sizes_.back()};
    sizes_.back() *= static_cast<std::uint32_t>(size);
    variables_.back().push_back(variable);
  }
  if (sizes_.size() > NodeTable::kMostLevels) throw LimitReached(Limit::Effort);
}

State Levels::state_of(const Point& point) const {
  State state;
  for (const VariableId id : domains_.ids()) state.add(value_in(id, point[level_of(id)]));
  return state;
}

std::optional<Point> Levels::point_of(const State& state) const {
  Point point(sizes_.size());
  for (const VariableId id : domains_.ids()) {
    const std::optional<std::uint32_t> index = domains_[id].index_of(state[id]);
    if (!index) return std::nullopt;
    point[level_of(id)] += *index * stride_of(id);
  }
  return point;
}

}  // namespace unwedge::symbolic
