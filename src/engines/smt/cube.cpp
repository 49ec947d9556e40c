#include "engines/smt/cube.h"

#include <algorithm>

namespace unwedge::smt {

Cube cube_of(const System& system, const State& state) {
  Cube cube;
  for (const VariableId id : system.variables.ids()) {
    const Range range = system.variables[id].range;
    if (state[id] > range.low) cube.push_back({id, false, state[id]});
    if (state[id] < range.high) cube.push_back({id, true, state[id]});
  }
  return cube;
}

bool contains(const Cube& cube, const State& state) {
  return std::ranges::all_of(cube, [&](const Bound& bound) { return bound.admits(state[bound.variable]); });
}

bool contains(const Cube& outer, const Cube& inner) {
  return std::ranges::all_of(outer, [&](const Bound& loose) {
    return std::ranges::any_of(inner, [&](const Bound& tight) {
      return tight.variable == loose.variable && tight.is_upper == loose.is_upper &&
             loose.admits(tight.value);
    });
  });
}

Cube without(Cube cube, const Bound& bound) {
  std::erase(cube, bound);
  return cube;
}

ExprId condition_of(Encoding& encoding, const Cube& cube) {
  std::map<VariableId, Range> ranges;
  for (const Bound& bound : cube) {
    Range& range =
        ranges.try_emplace(bound.variable, encoding.system.variables[bound.variable].range).first->second;
    (bound.is_upper ? range.high : range.low) = bound.value;
  }
  Expressions& expressions = encoding.expressions;
  std::vector<ExprId> parts;
  for (const auto& [id, range] : ranges) {
    const Variable& variable = encoding.system.variables[id];
    // An enum's members have no order that a user would know, so they are listed.
    if (range.low == range.high || encoding.system.types[variable.type].kind != Type::Kind::Integer) {
      std::vector<ExprId> values;
      for (Value value = range.low; value <= range.high; ++value)
        values.push_back(encoding.has_value(id, value));
      parts.push_back(expressions.any(values));
      continue;
    }
    const ExprId read = encoding.read(id);
    if (range.low > variable.range.low)
      parts.push_back(expressions.binary(Op::LessEqual, expressions.constant(range.low), read));
    if (range.high < variable.range.high)
      parts.push_back(expressions.binary(Op::LessEqual, read, expressions.constant(range.high)));
  }
  return expressions.all(parts);
}

Formulas BoundNames::of(const Cube& cube) {
  Formulas names;
  for (const Bound& bound : cube) {
    auto known = names_.find(bound);
    if (known == names_.end()) {
      const z3::expr& term = state_[bound.variable.index];
      const z3::expr value = term_for(term.ctx(), bound.value, system_.variables[bound.variable].range);
      const z3::expr holds = bound.is_upper ? is_at_most(term, value) : is_at_most(value, term);
      known = names_.emplace(bound, solver_.name(holds)).first;
    }
    names.push_back(known->second);
  }
  return names;
}

Cube BoundNames::needed(const Cube& cube) {
  const std::vector<bool> is_needed = solver_.needed(of(cube));
  Cube kept;
  for (std::size_t index = 0; index < cube.size(); ++index) {
    if (is_needed[index]) kept.push_back(cube[index]);
  }
  return kept;
}

}  // namespace unwedge::smt
