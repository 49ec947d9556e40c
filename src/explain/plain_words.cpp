#include "explain/plain_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <vector>

#include "system/describe.h"
#include "system/phrasebook.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

/// A variable with more values is a number, which reads best as it is written.
constexpr Value kMostValuesCompared = 256;

std::string quoted_name(const std::string& name) {
  return "`" + name + "`";
}

std::string instance_phrase(const System& system, InstanceId instance) {
  if (system.phrasebook) {
    const auto noun = system.phrasebook->nouns.find(instance);
    if (noun != system.phrasebook->nouns.end()) return noun->second;
  }
  return quoted_name(system.instances[instance].name);
}

/// The values of its one variable for which a condition has that truth, in order.
std::vector<Value> values_where(const System& system, const Expressions& expressions, ExprId condition,
                                VariableId variable, bool truth) {
  State state;
  for (const Variable& each : system.variables) state.add(each.initial.front());
  std::vector<Value> values;
  const Range range = system.variables[variable].range;
  for (state[variable] = range.low; state[variable] <= range.high; ++state[variable]) {
    if (is_true(expressions, condition, state) == truth) values.push_back(state[variable]);
  }
  return values;
}

/// Of the phrases for conditions on the variable that `wanted` implies, that of the narrowest.
std::string narrowest_phrase(const System& system, VariableId variable, const std::vector<Value>& wanted) {
  std::string best;
  std::size_t fewest = SIZE_MAX;
  for (const Phrasebook::Condition& phrase : system.phrasebook->conditions) {
    if (system.expressions.variables_in({phrase.condition}) != std::vector{variable}) continue;
    for (const bool truth : {true, false}) {
      const std::string& text = truth ? phrase.to_hold : phrase.to_fail;
      const std::vector<Value> values =
          values_where(system, system.expressions, phrase.condition, variable, truth);
      if (text.empty() || values.size() > fewest || !std::ranges::includes(values, wanted)) continue;
      best = text;
      fewest = values.size();
    }
  }
  return best;
}

std::string definition_phrase(const System& system, DefinitionId definition, bool wanted) {
  for (const Phrasebook::Condition& phrase : system.phrasebook->conditions | std::views::reverse) {
    const Expr& expr = system.expressions[phrase.condition];
    if (expr.op == Op::Named && expr.definition() == definition)
      return wanted ? phrase.to_hold : phrase.to_fail;
  }
  return "";
}

/// Empty for a number.
std::string unphrased(const System& system, VariableId id, const std::vector<Value>& wanted) {
  const Variable& variable = system.variables[id];
  if (variable.role == Variable::Role::Lock) return quoted_name(variable.name) + " to be unlocked";
  if (variable.role == Variable::Role::Started) return instance_phrase(system, variable.instance) + " to run";
  if (variable.role == Variable::Role::Queued || variable.role == Variable::Role::Position) {
    const Process& process = system.processes[variable.process.value()];
    const bool is_end = process.done && wanted == std::vector{*process.done};
    return quoted_name(process.name) + (variable.role == Variable::Role::Queued ? " to be woken"
                                        : is_end                                ? " to finish"
                                                                                : " to move on");
  }
  if (system.types[variable.type].kind == Type::Kind::Integer) return "";
  const bool is_state = variable.role == Variable::Role::State && variable.instance != InstanceId(0);
  const std::string subject =
      is_state ? instance_phrase(system, variable.instance) : quoted_name(variable.name);
  std::vector<std::string> names;
  std::vector<std::string> others;
  for (Value value = variable.range.low; value <= variable.range.high; ++value)
    (std::ranges::binary_search(wanted, value) ? names : others).push_back(describe_value(system, id, value));
  if (names.size() > others.size())
    return fmt::format("{} to stop being {}", subject, fmt::join(others, " or "));
  return fmt::format("{} to be {}", subject, fmt::join(names, " or "));
}

}  // namespace

std::string actor_phrase(const System& system, const Step& step) {
  const InstanceId instance = step.process ? system.processes[*step.process].instance : step.instance;
  if (instance != InstanceId(0)) return instance_phrase(system, instance);
  return quoted_name(step.process ? system.processes[*step.process].name : step.name);
}

std::string as_clause(std::string sentence) {
  // The first word may be a name, so only the common ones lose their capital.
  for (const std::string_view word : {"The ", "A ", "An ", "Someone ", "Nothing ", "No ", "Its ", "It ",
                                      "One ", "Each ", "Every ", "After ", "Both ", "All "}) {
    if (sentence.starts_with(word)) sentence[0] = static_cast<char>(std::tolower(sentence[0]));
  }
  if (sentence.ends_with('.')) sentence.pop_back();
  return sentence;
}

std::string refusal_phrase(const System& system, const Step& step, RuleId rule) {
  const Rule& declared = system.rules[rule];
  const auto owner = std::ranges::find(system.instances, declared.path.owner(), &Instance::path);
  const InstanceId target(owner == system.instances.end() ? 0 : owner - system.instances.begin());
  std::string verb = declared.path.own_name();
  std::ranges::replace(verb, '_', ' ');
  const std::string actor = actor_phrase(system, step);
  const std::string object = target == InstanceId(0) ? "" : " " + instance_phrase(system, target);
  // The language sends `request` for a program in a pod, to the pod itself.
  const std::string attempt = verb == "request" ? fmt::format("the requests of {} are refused", actor)
                              : step.instance == target
                                  ? fmt::format("the request to {}{} is refused", verb, object)
                                  : fmt::format("{} cannot {}{}", actor, verb, object);
  return declared.reason.empty() ? attempt : attempt + ", since " + as_clause(declared.reason);
}

std::string wanted_phrase(const System& system, const Expressions& expressions, ExprId condition,
                          std::optional<DefinitionId> definition, bool definition_wanted) {
  const std::vector<VariableId> variables = expressions.variables_in({condition});
  std::vector<Value> values;
  if (variables.size() == 1) {
    const Range range = system.variables[variables[0]].range;
    if (range.high - range.low < kMostValuesCompared)
      values = values_where(system, expressions, condition, variables[0], true);
  }
  std::string phrase;
  if (system.phrasebook && !values.empty()) phrase = narrowest_phrase(system, variables[0], values);
  if (system.phrasebook && phrase.empty() && definition)
    phrase = definition_phrase(system, *definition, definition_wanted);
  if (phrase.empty() && !values.empty()) phrase = unphrased(system, variables[0], values);
  return phrase.empty() ? quoted_name(describe_condition(system, expressions, condition)) + " to hold"
                        : phrase;
}

}  // namespace unwedge
