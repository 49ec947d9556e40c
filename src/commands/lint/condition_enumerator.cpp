#include "commands/lint/condition_enumerator.h"

namespace unwedge::lint {
namespace {

constexpr std::size_t kMostTerms = 64;
constexpr std::size_t kMostCases = 256;

}  // namespace

ConditionEnumerator::ConditionEnumerator(const System& system)
    : system_(system), sizes_(system.expressions.size(), 1), state_(system.variables.size()) {
  for (const ExprId id : sizes_.ids()) {
    for (const ExprId operand : system.expressions[id].operands) sizes_[id] += sizes_[operand];
    sizes_[id] = std::min(sizes_[id], kMostTerms + 1);
  }
}

bool ConditionEnumerator::might_all_be(bool truth, std::vector<ExprId> conditions,
                                       const ValuesOf& values_of) {
  std::erase_if(conditions,
                [&](ExprId id) { return sizes_[id] > kMostTerms || system_.expressions[id].can_fail; });
  std::vector<std::pair<VariableId, std::vector<Value>>> choices;
  std::size_t cases = 1;
  for (const VariableId variable : system_.expressions.variables_in(conditions)) {
    const ValueSet values = values_of(variable);
    if (values.bounds.high - values.bounds.low >= static_cast<Value>(kMostCases)) return true;
    std::vector<Value>& listed = choices.emplace_back(variable, std::vector<Value>()).second;
    for (Value value = values.bounds.low; value <= values.bounds.high; ++value) {
      if (values.has(value)) listed.push_back(value);
    }
    cases *= listed.size();
    if (cases > kMostCases) return true;
  }
  for (std::size_t number = 0; number < cases; ++number) {
    std::size_t digits = number;
    for (const auto& [variable, listed] : choices) {
      state_[variable] = listed[digits % listed.size()];
      digits /= listed.size();
    }
    if (std::ranges::all_of(conditions, [&](ExprId id) { return holds(system_, id, state_) == truth; }))
      return true;
  }
  return false;
}

}  // namespace unwedge::lint
