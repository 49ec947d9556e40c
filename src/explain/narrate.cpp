#include "explain/narrate.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "explain/plain_words.h"
#include "explain/tuning.h"
#include "system/describe.h"
#include "system/phrasebook.h"
#include "system/replay.h"

namespace unwedge {
namespace {

bool is_visible(const Variable& variable) {
  using Role = Variable::Role;
  return variable.role == Role::Data || variable.role == Role::State || variable.role == Role::Lock ||
         variable.role == Role::Started || variable.role == Role::Cached;
}

Binding binding(const System& system, VariableId id, Value value) {
  const Variable& variable = system.variables[id];
  const Type::Kind kind = system.types[variable.type].kind;
  if (kind == Type::Kind::Boolean) return {variable.name, value != 0, variable.path};
  if (kind == Type::Kind::Integer) return {variable.name, value, variable.path};
  return {variable.name, describe_value(system, id, value), variable.path};
}

TraceStep::Kind kind_of(const Step& step) {
  using Kind = TraceStep::Kind;
  if (step.role == StepRole::Refusal || step.role == StepRole::Conflict) return Kind::Refusal;
  switch (step.kind) {
    case Step::Kind::Ordinary:
      return Kind::Step;
    case Step::Kind::Branch:
      return Kind::Test;
    case Step::Kind::Timeout:
      return Kind::Timeout;
    case Step::Kind::Remedy:
      return Kind::Remedy;
    case Step::Kind::Fault:
    case Step::Kind::DormantFault:
      break;
  }
  return Kind::Fault;
}

void add_causes(const System& system, const Path& path, const std::vector<State>& states,
                std::vector<TraceStep>& trace) {
  std::map<VariableId, std::size_t> last_change;
  for (std::size_t index = 0; index < trace.size(); ++index) {
    const Step& step = system.steps[path.steps[index]];
    std::set<std::size_t> distances;
    for (const VariableId variable : reads_of(system, step)) {
      if (last_change.contains(variable)) distances.insert(index - last_change[variable]);
    }
    trace[index].causes.assign(distances.begin(), distances.end());
    for (const VariableId variable : writes_of(step)) {
      if (states[index][variable] != states[index + 1][variable]) last_change[variable] = index;
    }
  }
}

}  // namespace

StepRef refer_to(const System& system, StepId step) {
  const Step& declared = system.steps[step];
  return {declared.name,
          declared.description,
          system.instances[declared.instance].name,
          system.sources->locate(declared.span),
          declared.path,
          declared.role,
          actor_phrase(system, declared),
          system.sources->origin(declared.span.file) != FileOrigin::Platform};
}

PropertyRef refer_to(const System& system, PropertyId property) {
  constexpr std::array<const char*, 4> kKeywords = {"invariant", "goal", "recurring", "reachable"};
  const Property& declared = system.properties[property];
  return {declared.name, kKeywords[static_cast<std::size_t>(declared.kind)],
          describe_condition(system, system.expressions, declared.condition), declared.description,
          system.sources->locate(declared.span)};
}

std::vector<std::string> names_of(const System& system, const std::vector<StepId>& steps) {
  std::vector<std::string> names;
  for (const StepId step : steps) {
    if (std::ranges::count(names, system.steps[step].name) == 0) names.push_back(system.steps[step].name);
  }
  return names;
}

TraceStep narrate(const System& system, StepId step) {
  const Step& declared = system.steps[step];
  TraceStep told{refer_to(system, step), kind_of(declared), declared.branch_outcome};
  told.is_internal = std::ranges::all_of(writes_of(declared), [&](VariableId id) {
    const Variable& variable = system.variables[id];
    return variable.process || variable.role == Variable::Role::Cached ||
           variable.role == Variable::Role::Copy;
  });
  if (declared.refused_by) told.refusal = refusal_phrase(system, declared, *declared.refused_by);
  if (system.phrasebook) {
    if (const auto run = system.phrasebook->runs.find(step); run != system.phrasebook->runs.end())
      told.run = run->second;
  }
  return told;
}

std::vector<TraceStep> narrate(const System& system, const Path& path) {
  const std::vector<State> states = replay(system, path);
  std::vector<TraceStep> trace;
  for (std::size_t index = 0; index < path.steps.size(); ++index) {
    trace.push_back(narrate(system, path.steps[index]));
    for (const VariableId variable : writes_of(system.steps[path.steps[index]])) {
      const Value value = states[index + 1][variable];
      // A controller's start fills its whole cache and its stop empties it, which says nothing new.
      const bool is_routine = system.variables[variable].role == Variable::Role::Cached &&
                              system.steps[path.steps[index]].role != StepRole::Sync;
      if (value != states[index][variable] && is_visible(system.variables[variable]) && !is_routine) {
        trace.back().changes.push_back(binding(system, variable, value));
      }
    }
  }
  if (trace.size() <= explain_limits::kLongestTraceWithCauses) add_causes(system, path, states, trace);
  return trace;
}

void add_path(const System& system, const Path& path, Explanation& reported) {
  reported.start = visible_values(system, path.start);
  for (const VariableId variable : system.variables.ids()) {
    if (system.variables[variable].initial.size() > 1) {
      reported.start_choices.push_back(binding(system, variable, path.start[variable]));
    }
  }
  reported.trace = narrate(system, path);
  if (system.phrasebook) reported.activity = system.phrasebook->activity;
}

Explanation narrate(const System& system, const Finding& finding) {
  confirm(system, finding);
  Explanation reported{.verdict = finding.verdict};
  if (finding.property) reported.property = refer_to(system, *finding.property);
  if (!finding.path) return reported;

  const Path& path = *finding.path;
  add_path(system, path, reported);
  const State last = replay(system, path).back();
  reported.repeats = narrate(system, Path{last, finding.loop});
  if (finding.verdict == Verdict::Invalid) {
    const EvaluationError error = error_in(system, finding, last);
    reported.error = diagnose(*system.sources, *error.span, "invalid", error.what());
    if (finding.failing_step) reported.trace.push_back(narrate(system, *finding.failing_step));
  }
  return reported;
}

std::optional<Binding> visible_value(const System& system, VariableId variable, Value value) {
  if (!is_visible(system.variables[variable])) return std::nullopt;
  return binding(system, variable, value);
}

std::vector<Binding> visible_values(const System& system, const State& state) {
  std::vector<Binding> values;
  for (const VariableId variable : system.variables.ids()) {
    if (is_visible(system.variables[variable])) values.push_back(binding(system, variable, state[variable]));
  }
  return values;
}

}  // namespace unwedge
