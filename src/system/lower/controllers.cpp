#include "system/lower/controllers.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "system/lower/effects.h"
#include "system/lower/evaluate.h"
#include "system/lower/informers.h"
#include "system/lower/names.h"
#include "system/lower/objects.h"
#include "system/lower/requests.h"
#include "system/lower/steps.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"
#include "system/positions.h"
#include "system/substitution.h"

namespace unwedge::lower {
namespace {

ExprId hosting_of(Draft& draft, Controller& controller, const syntax::Expr& path) {
  const Term host = evaluate(draft, path, controller.symbol->block->scope);
  if (host.kind == Term::Kind::None) return draft.pool().constant(1);
  if (host.kind != Term::Kind::Instance) fail_type(draft, path.span, "one particular instance", host);
  Symbol* member = find_in(draft, *host.block, kHostingMember);
  const Term hosting = member != nullptr ? value_of(draft, *member, path.span) : Term{};
  if (hosting.kind != Term::Kind::Boolean) {
    draft.errors.fail(
        path.span, "type-mismatch", fmt::format("a controller cannot run in {}", type_phrase(host)),
        "name a Pod, a Workload, a LeaderElection, or a component of your own with 'def hosting'");
  }
  controller.host = host.block;
  return hosting.expr;
}

/// All that a start assigns from the state that it finds.
std::vector<Draft::Tracked> start_values(Draft& draft, Controller& controller) {
  const Span span = controller.symbol->span();
  std::vector<Draft::Tracked> values;
  for (const auto& [name, object] : controller.cache) {
    for (const auto& [live, field] : object.fields) {
      if (field.cached) values.push_back({*field.cached, live, span});
    }
  }
  for (const ProcessVariables* key : controller.keys)
    values.push_back({*key->queued, draft.pool().any(controller.queued_at_start[*key->queued]), span});
  return values;
}

/// A spec begins with its controllers just started, unless what they would find has several values.
void set_initial_values(Draft& draft, const Controller& controller,
                        const std::vector<Draft::Tracked>& values) {
  std::vector<ExprId> sources = {controller.hosted};
  for (const Draft::Tracked& each : values) sources.push_back(each.source);
  const bool is_certain = std::ranges::all_of(draft.pool().variables_in(sources), [&](VariableId id) {
    return draft.system.variables[id].initial.size() <= 1;
  });
  const ExprId runs = is_certain ? controller.hosted : draft.pool().constant(0);
  const Span span = controller.symbol->span();
  draft.caches.push_back({controller.running, runs, span});
  for (const Draft::Tracked& each : values) {
    const ExprId stopped = draft.pool().constant(draft.system.variables[each.variable].range.low);
    draft.caches.push_back({each.variable, draft.pool().if_else(runs, each.source, stopped), span});
  }
  for (const auto& [name, object] : controller.cache) {
    if (object.behind) draft.caches.push_back({*object.behind, draft.pool().negation(runs), span});
  }
}

/// They leave a stopped controller with one state, whatever it was doing.
std::vector<Effect> stop_effects(Draft& draft, const Controller& controller) {
  const Span span = controller.symbol->span();
  std::vector<Effect> effects = {assignment(draft, controller.running, 0, span)};
  for (const ProcessVariables* key : controller.keys) {
    for (const Effect& effect : restart_effects(draft, *key, span))
      effects.push_back(effect.target == key->queued ? assignment(draft, *key->queued, 0, span) : effect);
  }
  add_resets(draft, controller.memory, span, effects);
  for (const auto& [copy, idle] : controller.idle_values)
    effects.push_back(assignment(draft, copy, idle, span));
  for (const auto& [name, object] : controller.cache) {
    if (object.behind) effects.push_back(assignment(draft, *object.behind, 1, span));
    for (const auto& [live, field] : object.fields) {
      if (field.cached)
        effects.push_back(
            assignment(draft, *field.cached, draft.system.variables[*field.cached].range.low, span));
    }
  }
  return effects;
}

/// `writers` are the steps that may change whether it runs.
void stop_with(Draft& draft, const Controller& controller, ExprId runs, const std::set<StepId>& writers) {
  Expressions& pool = draft.pool();
  const Span span = controller.symbol->span();
  const std::vector<Effect> effects = stop_effects(draft, controller);
  const SymbolicRun symbolic(pool, draft.system.variables);
  for (const StepId id : writers) {
    Step& step = draft.system.steps[id];
    std::vector<Conjunct> given = step.guard;
    given.push_back({Conjunct::Origin::When, runs, span});
    const std::vector<ExprId> after = conjuncts_of(pool, Substitution(pool, symbolic.outcome(step))(runs));
    const std::vector<ExprId> before = conjuncts_of(pool, runs);
    const auto stays_true = [&](ExprId part) {
      return std::ranges::count(before, part) > 0 || is_implied(draft, given, part);
    };
    const auto was_false = [&](ExprId part) { return is_implied(draft, step.guard, pool.negation(part)); };
    if (std::ranges::all_of(after, stays_true) || std::ranges::any_of(before, was_false)) continue;
    // This block starts from the step's own effects, so it works out what the other blocks do.
    const ExprId still_runs = Substitution(pool, symbolic.outcome({.reactions = step.reactions}))(runs);
    draft.errors.charge(span, 2 * effects.size());
    step.reactions.push_back({{std::nullopt, pool.negation(still_runs), effects, {}, span}});
  }
}

/// Where one key's process stands.
struct KeyPositions {
  std::vector<StepId> wakes;
  std::set<Value> resting;  ///< It holds no worker.
  std::set<Value> working;
  std::set<Value> waiting;  ///< It may hold its worker for ever.
};

ExprId is_at(Draft& draft, const ProcessVariables& key, const std::set<Value>& positions) {
  std::vector<ExprId> tests;
  tests.reserve(positions.size());
  for (const Value position : positions) tests.push_back(equals(draft, key.position, position));
  return draft.pool().any(tests);
}

/// The real queue is first in, first out. Any order is tried here, and this step keeps a key that waits from
/// being passed over for ever.
Step queue_wait(Draft& draft, const Controller& controller, const ProcessVariables& key, const Step& wake,
                ExprId has_to_wait) {
  const Span span = controller.symbol->span();
  Step step{declared_as(labelled(controller.symbol->path().member("wait_for_worker"), key.symbol->key),
                        fmt::format("{} waits for a worker.", key.locals->path.text()), span, controller.id),
            Step::Kind::Ordinary, StepRole::QueueWait, wake.process};
  step.is_transient = true;
  step.guard = {wake.guard.front(),
                {Conjunct::Origin::When, read(draft, *key.queued), span},
                {Conjunct::Origin::When, has_to_wait, span}};
  step.effects = {assignment(draft, key.position, 0, span)};
  // So long that a simulation has no cause to take it.
  step.delay = Delay{std::chrono::hours(24), std::chrono::hours(24)};
  return step;
}

void limit_workers(Draft& draft, const Controller& controller,
                   std::map<VariableId, KeyPositions>& positions) {
  Expressions& pool = draft.pool();
  const ExprId workers = pool.constant(controller.workers);
  std::vector<ExprId> busy;
  std::vector<ExprId> waiting;
  for (const ProcessVariables* key : controller.keys) {
    busy.push_back(pool.negation(is_at(draft, *key, positions[key->position].resting)));
    waiting.push_back(is_at(draft, *key, positions[key->position].waiting));
  }
  const ExprId is_free = pool.binary(Op::Less, pool.count(busy), workers);
  const ExprId will_be_free = pool.binary(Op::Less, pool.count(waiting), workers);
  const Span span =
      controller.written().workers ? controller.written().workers->span : controller.symbol->span();
  for (const ProcessVariables* key : controller.keys) {
    const std::vector<StepId>& wakes = positions[key->position].wakes;
    for (const StepId wake : wakes)
      draft.system.steps[wake].guard.push_back({Conjunct::Origin::When, is_free, span});
    draft.system.steps.add(queue_wait(draft, controller, *key, draft.system.steps[wakes.front()],
                                      pool.all({pool.negation(is_free), will_be_free})));
  }
}

std::map<VariableId, KeyPositions> positions_of_keys(const System& system) {
  // A `skip` holds a step back only to pass over it.
  std::set<Span> skips;
  for (const Step& step : system.steps) {
    if (step.role == StepRole::Bypass) skips.insert(step.guard.back().span);
  }
  const auto may_block = [&](const Conjunct& part) {
    return part.origin > Conjunct::Origin::Budget && part.origin != Conjunct::Origin::Branch && !part.rule &&
           !skips.contains(part.span);
  };
  std::map<VariableId, KeyPositions> positions;
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    if (!step.process || !step.is_own()) continue;
    KeyPositions& key = positions[system.processes[*step.process].position];
    const Value position = position_before(system, step);
    if (step.role == StepRole::Wake) key.wakes.push_back(id);
    (step.role == StepRole::Requeue || position == 0 ? key.resting : key.working).insert(position);
    if (step.role == StepRole::Written &&
        (step.kind == Step::Kind::Timeout || std::ranges::any_of(step.guard, may_block)))
      key.waiting.insert(position);
  }
  for (auto& [variable, key] : positions) {
    for (const Value position : key.working) key.resting.erase(position);
  }
  return positions;
}

}  // namespace

void open_controller(Draft& draft, Controller& controller) {
  const syntax::Process& written = controller.written();
  const Scope& scope = controller.symbol->block->scope;
  controller.hosted = draft.pool().constant(1);
  if (written.host) controller.hosted = hosting_of(draft, controller, *written.host);
  if (written.running)
    controller.hosted = draft.pool().all({controller.hosted, condition_of(draft, *written.running, scope)});
  if (!written.workers) return;
  controller.workers = constant_integer(draft, *written.workers, scope, "'workers'");
  if (controller.workers < 1)
    draft.errors.fail(written.workers->span, "out-of-range", "a controller needs at least one worker");
}

void close_controller(Draft& draft, Controller& controller) {
  add_sync_steps(draft, controller);
  const Symbol& symbol = *controller.symbol;
  const Span span = symbol.span();
  Step start{declared_as(
      symbol.path().member("start"),
      fmt::format("{} starts with an empty memory, and fills its cache.", symbol.path().text()), span)};
  start.role = StepRole::Start;
  start.guard = {{Conjunct::Origin::When, draft.pool().negation(read(draft, controller.running)), span},
                 {Conjunct::Origin::When, controller.hosted,
                  controller.written().host ? controller.written().host->span : span}};
  start.effects = {assignment(draft, controller.running, 1, span)};
  add_resets(draft, controller.memory, span, start.effects);
  const std::vector<Draft::Tracked> values = start_values(draft, controller);
  for (const Draft::Tracked& each : values)
    start.effects.push_back({.target = each.variable, .expr = each.source, .span = span});
  for (const auto& [name, object] : controller.cache) {
    if (object.behind) start.effects.push_back(assignment(draft, *object.behind, 0, span));
  }
  const StepId id = add_step(draft, std::move(start), *symbol.block, symbol.name() + ".start");
  draft.system.steps[id].instance = controller.id;
  set_initial_values(draft, controller, values);
}

void wire_controllers(Draft& draft) {
  if (draft.controllers.empty() || draft.errors.any()) return;
  std::map<VariableId, KeyPositions> positions = positions_of_keys(draft.system);
  std::map<VariableId, std::vector<StepId>> writers;
  for (const StepId id : draft.system.steps.ids()) {
    for (const VariableId variable : writes_of(draft.system.steps[id])) writers[variable].push_back(id);
  }
  for (const Controller& controller : draft.controllers) {
    const ExprId runs = draft.pool().all({read(draft, controller.running), controller.hosted});
    std::set<StepId> steps;
    for (const VariableId variable : draft.pool().variables_in({runs})) {
      const Variable::Role role = draft.system.variables[variable].role;
      const Controller* keeper = draft.variable_owners[variable]->controller;
      // These change in ways that no step's effects show.
      if (draft.stand_ins.contains(variable) || role == Variable::Role::Queued ||
          role == Variable::Role::Lock || (keeper != nullptr && keeper != &controller)) {
        draft.errors.report(
            controller.symbol->span(), "misplaced",
            "whether a controller runs cannot depend on 'done', 'idle', a mutex or another controller",
            "keep that in a variable, and test the variable");
      }
      steps.insert(writers[variable].begin(), writers[variable].end());
    }
    stop_with(draft, controller, runs, steps);
    if (controller.workers < std::ssize(controller.keys)) limit_workers(draft, controller, positions);
  }
}

}  // namespace unwedge::lower
