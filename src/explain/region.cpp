#include "explain/region.h"

namespace unwedge {

std::optional<Value> try_evaluate(const Expressions& expressions, ExprId expr, const State& state) {
  try {
    return evaluate(expressions, expr, state);
  } catch (const EvaluationError&) {
    return std::nullopt;
  }
}

Region::Region(const StateSpace& space, std::span<const StateId> states, const Expressions& expressions)
    : space_(space), states_(states), expressions_(expressions), sample_(space.state(states.front())) {
  const Word* const first = space.store[states.front()];
  std::vector<Word> changed_bits(space.layout.words());
  for (const StateId state : states) {
    for (std::size_t word = 0; word < changed_bits.size(); ++word) {
      changed_bits[word] |= first[word] ^ space.store[state][word];
    }
  }
  for (const VariableId variable : sample_.ids()) {
    varies_.add(space.layout.read(changed_bits.data(), variable) != space.layout.field(variable).low);
  }
}

template <class Visit>
void Region::scan(ExprId expr, Visit visit) {
  space_.budget.check_time();
  std::vector<VariableId> varying = expressions_.variables_in({expr});
  std::erase_if(varying, [&](VariableId variable) { return !varies_[variable]; });
  if (varying.empty()) {
    visit(kNoState, try_evaluate(expressions_, expr, sample_));
    return;
  }
  State state = sample_;
  for (const StateId id : states_) {
    for (const VariableId variable : varying)
      state[variable] = space_.layout.read(space_.store[id], variable);
    if (!visit(id, try_evaluate(expressions_, expr, state))) return;
  }
}

const std::set<Value>& Region::values(ExprId expr) {
  if (const auto known = values_.find(expr); known != values_.end()) return known->second;
  const Range range = expressions_[expr].range;
  std::set<Value> found;
  scan(expr, [&](StateId, std::optional<Value> value) {
    if (value) found.insert(*value);
    return std::ssize(found) <= range.high - range.low;
  });
  return values_[expr] = std::move(found);
}

std::vector<StateId> Region::where(ExprId condition) {
  std::vector<StateId> found;
  scan(condition, [&](StateId state, std::optional<Value> value) {
    if (value == 1 && state == kNoState) found.assign(states_.begin(), states_.end());
    if (value == 1 && state != kNoState) found.push_back(state);
    return true;
  });
  return found;
}

}  // namespace unwedge
