#include <algorithm>

#include "fuzz/harness.h"
#include "language/lexer.h"
#include "language/parser.h"
#include "system/describe.h"
#include "system/interpreter.h"
#include "system/spec.h"

namespace unwedge::fuzz {
namespace {

bool imports_a_file(const syntax::Members& members) {
  return std::ranges::any_of(members, [](const syntax::Member& member) {
    if (const auto* branch = member.as<syntax::If>())
      return imports_a_file(branch->body) || imports_a_file(branch->otherwise);
    if (const auto* scenario = member.as<syntax::Scenario>()) return imports_a_file(scenario->body);
    return member.is<syntax::Import>() && member.name.text.ends_with(".uw");
  });
}

/// The fuzzer's bytes must never name a file to be read.
Spec spec_of_library_alone(const std::string& bytes) {
  Sources sources;
  std::vector<Diagnostic> errors;
  const syntax::File file = syntax::parse(sources, sources.add("fuzz.uw", to_utf8(bytes)), errors);
  if (!errors.empty()) throw InputError(std::move(errors));
  if (imports_a_file(file.members)) throw InputError("unreadable-file", "only the library may be imported");
  return Spec::from_text("fuzz.uw", bytes);
}

void require_in_range(const System& system, const State& state) {
  for (const VariableId id : system.variables.ids()) {
    require(system.variables[id].range.contains(state[id]), "a variable stays in its range");
    describe_value(system, id, state[id]);
  }
}

/// Engines trust a system's ids and ranges, so this follows them as an engine would.
void take_each_step(const System& system) {
  constexpr int kMostSteps = 100;
  State state;
  for_each_initial_state(system, [&](const State& first) {
    state = first;
    return false;
  });
  require(state.size() == system.variables.size(), "there is an initial state");
  require_in_range(system, state);
  try {
    int tried = 0;
    for (const Step& step : system.steps) {
      if (++tried > kMostSteps) break;
      const Delay& delay = system.delay_of(step);
      require(delay.earliest.count() >= 0 && delay.earliest <= delay.latest, "a delay's bounds are in order");
      system.sources->locate(step.span);
      if (guard_holds(system, step, state)) state = successor(system, step, state);
    }
    for (const Property& property : system.properties)
      describe_condition(system, system.expressions, property.condition,
                         holds(system, property.condition, state));
  } catch (const EvaluationError& error) {
    if (error.span) system.sources->locate(*error.span);
  }
  require_in_range(system, state);
}

}  // namespace

void lowering(const std::string& bytes) {
  const Spec spec = spec_of_library_alone(bytes);
  // One scenario and one of its `expect` lines keep each input quick. Mutation moves on to the others.
  std::optional<std::string> scenario;
  if (const auto names = spec.scenarios(); !names.empty()) scenario = names[bytes.size() % names.size()];
  const System system = spec.lower(scenario);
  take_each_step(system);
  if (system.expectations.empty()) return;
  const std::vector<Setting>& settings =
      system.expectations[bytes.size() % system.expectations.size()].settings;
  if (!settings.empty()) take_each_step(spec.lower(scenario, settings));
}

}  // namespace unwedge::fuzz
