#include "engines/smt/lasso.h"

#include <map>

namespace unwedge::smt {

std::vector<std::vector<StepId>> actors_of(const System& system) {
  std::vector<std::vector<StepId>> actors;
  std::map<ProcessId, std::size_t> places;
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    if (!step.is_own()) continue;
    const std::size_t place =
        step.process ? places.try_emplace(*step.process, actors.size()).first->second : actors.size();
    if (place == actors.size()) actors.emplace_back();
    actors[place].push_back(id);
  }
  return actors;
}

Lasso lasso_for(const System& original, const Property& property) {
  System system = original;
  Expressions& expressions = system.expressions;
  const TypeId boolean = system.types.add({});
  const QualifiedName loop = simple_name("loop");
  const auto add_flag = [&](const QualifiedName& name) {
    return system.variables.add({declared_as(name, "", {}), Variable::Role::Data, boolean, {0, 1}, {0}});
  };
  const auto read = [&](VariableId id) { return expressions.variable(id, system.variables[id].range); };
  const auto when = [](ExprId condition) { return Conjunct{.condition = condition}; };

  const VariableId looping = add_flag(loop.member("begun"));
  const VariableId moved = add_flag(loop.member("moved"));
  const ExprId is_looping = read(looping);
  const ExprId before_loop = expressions.negation(is_looping);
  const ExprId unmet = expressions.negation(property.condition);
  std::vector<ExprId> closed{read(moved)};

  Step save{declared_as(loop.member("begin"), "", {})};
  save.guard = {when(before_loop), when(unmet)};
  save.effects.push_back({looping, expressions.constant(1)});
  for (const VariableId id : original.variables.ids()) {
    Variable copy = original.variables[id];
    copy.path = copy.path.moved({}, loop.member("saved"));
    copy.name = copy.path.text();
    copy.initial.resize(1);
    const VariableId saved = system.variables.add(std::move(copy));
    save.effects.push_back({saved, read(id)});
    const ExprId was = read(saved);
    closed.push_back(expressions.binary(Op::Equal, was, read(id)));
  }
  for (Step& step : system.steps) {
    if (!step.is_own() || step.is_transient) {
      step.guard.push_back(when(before_loop));
    } else if (property.kind == Property::Kind::Recurring) {
      step.guard.push_back(when(expressions.any({before_loop, unmet})));
    }
  }
  const StepId save_id = system.steps.add(std::move(save));

  for (const std::vector<StepId>& actor : actors_of(original)) {
    const QualifiedName& name = original.steps[actor.front()].path;
    const VariableId served = add_flag(name.moved({}, loop.member("served")));
    closed.push_back(read(served));
    Step excuse{declared_as(name.moved({}, loop.member("excuse")), "", {})};
    excuse.guard = {when(is_looping)};
    excuse.effects.push_back({served, is_looping});
    for (const StepId id : actor) {
      std::vector<Effect>& effects = system.steps[id].effects;
      effects.insert(effects.end(), {{served, is_looping}, {moved, is_looping}});
      if (original.steps[id].kind == Step::Kind::Timeout) continue;
      std::vector<ExprId> guard;
      guard.reserve(original.steps[id].guard.size());
      for (const Conjunct& conjunct : original.steps[id].guard) guard.push_back(conjunct.condition);
      excuse.guard.push_back(when(expressions.negation(expressions.all(guard))));
    }
    system.steps.add(std::move(excuse));
  }
  const ExprId is_closed = expressions.all(closed);
  return {std::move(system), save_id, is_looping, is_closed};
}

}  // namespace unwedge::smt
