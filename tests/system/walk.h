#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "system/interpreter.h"
#include "system/spec.h"

namespace unwedge {

using Lines = std::vector<std::string>;

inline System lowered(const std::string& text, const std::vector<Setting>& settings = {},
                      const std::optional<std::string>& scenario = std::nullopt) {
  return Spec::from_text("t.uw", text).lower(scenario, settings);
}

template <class Items>
Lines names_of(const Items& items) {
  Lines names;
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

template <class Items>
const auto& named(const Items& items, const std::string& name) {
  for (const auto& item : items) {
    if (item.name == name) return item;
  }
  throw std::out_of_range("nothing is named " + name);
}

/// Takes a spec's steps by name, through the interpreter.
class Walk {
 public:
  explicit Walk(const std::string& text) : system(lowered(text)) {
    for_each_initial_state(system, [&](const State& first) {
      state_ = first;
      return false;
    });
  }

  /// The steps whose guards hold, dormant faults aside.
  Lines enabled() const {
    Lines names;
    for (const Step& step : system.steps) {
      if (is_enabled(step)) names.push_back(step.name);
    }
    return names;
  }

  Walk& take(const Lines& names) {
    for (const std::string& name : names) {
      const auto step = std::ranges::find_if(
          system.steps, [&](const Step& each) { return each.name == name && is_enabled(each); });
      if (step == system.steps.end()) throw std::out_of_range(name + " is not enabled");
      state_ = successor(system, *step, state_);
    }
    return *this;
  }

  /// A variable's value as it is written in a spec.
  std::string operator[](const std::string& name) const {
    const Variable& variable = named(system.variables, name);
    const Value value = state_[VariableId(&variable - &system.variables[VariableId(0)])];
    const Type& type = system.types[variable.type];
    if (type.kind == Type::Kind::Boolean) return value != 0 ? "true" : "false";
    return type.kind == Type::Kind::Integer ? std::to_string(value) : type.members.at(value);
  }

  Value def(const std::string& name) const {
    return evaluate(system.expressions, named(system.definitions, name).body, state_);
  }

  std::size_t reachable_states() const {
    std::set<State> seen = {state_};
    for (std::vector<State> open = {state_}; !open.empty();) {
      const State from = open.back();
      open.pop_back();
      for (const Step& step : system.steps) {
        if (!step.is_explored() || !guard_holds(system, step, from)) continue;
        const auto [next, is_new] = seen.insert(successor(system, step, from));
        if (is_new) open.push_back(*next);
      }
    }
    return seen.size();
  }

  const System system;

 private:
  bool is_enabled(const Step& step) const {
    return step.kind != Step::Kind::DormantFault && guard_holds(system, step, state_);
  }

  State state_;
};

}  // namespace unwedge
