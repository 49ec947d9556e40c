#include "system/lower/processes.h"

#include <fmt/core.h>

#include "language/lexer.h"
#include "language/limits.h"
#include "system/lower/choices.h"
#include "system/lower/controller_writes.h"
#include "system/lower/delays.h"
#include "system/lower/effects.h"
#include "system/lower/evaluate.h"
#include "system/lower/passes.h"
#include "system/lower/paths.h"
#include "system/lower/remedy_text.h"
#include "system/lower/requests.h"
#include "system/lower/steps.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

#include <algorithm>
#include <tuple>

namespace unwedge::lower {
namespace {

using Origin = Conjunct::Origin;

class ProcessWriter {
 public:
  ProcessWriter(Draft& draft, const ScopedMember& scoped, ProcessVariables& process_vars)
      : draft_(draft),
        scoped_(scoped),
        process_vars_(process_vars),
        written_(*scoped.member->as<syntax::Process>()),
        block_(*process_vars.symbol->block),
        name_(process_vars.symbol->name()),
        controller_(process_vars.controller()) {}

  void write(const Flow& flow) {
    const std::string description =
        (written_.kind == syntax::Process::Kind::Remedy ? describe_remedy : describe)(
            draft_, scoped_.member->description, block_.scope);
    id_ = draft_.system.processes.add(
        {declared_as(process_vars_.locals->path, description, process_vars_.symbol->span(), block_.id),
         process_vars_.position, flow.done});
    draft_.system.variables[process_vars_.position].range = {0, flow.positions - 1};
    draft_.stand_ins[process_vars_.done] =
        flow.done ? equals(draft_, process_vars_.position, *flow.done) : draft_.pool().constant(0);
    if (controller_ != nullptr) {
      draft_.system.processes[id_].instance = controller_->id;
      running_.push_back({Origin::Running, read(draft_, controller_->running), process_vars_.symbol->span()});
    } else if (written_.running) {
      add_conjuncts(draft_, *written_.running, block_.scope, Origin::Running, running_);
    }
    for (const syntax::Expr& watched : written_.watches) draft_.errors.attempt([&] { watch(watched); });
    for (const FlowEdge& edge : flow.edges) {
      if (is_handler(edge)) handlers_.emplace(std::tuple(edge.from, edge.member, edge.labels), &edge);
    }
    for (const FlowEdge& edge : flow.edges) {
      if (!is_handler(edge)) draft_.errors.attempt([&] { write(edge); });
    }
    if (controller_ != nullptr && !draft_.errors.any()) shape_pass(draft_, process_vars_, steps_);
    add_steps();
  }

 private:
  void watch(const syntax::Expr& expr) {
    for (const PathTarget& reached : follow_path(draft_, expr, block_.scope)) watch(reached, expr.span);
  }

  void watch(const PathTarget& reached, Span span) {
    const Term& term = reached.term;
    if (term.kind == Term::Kind::List || term.kind == Term::Kind::Record) {
      draft_.errors.charge(span, term.list->items.size());
      for (const Term& item : term.list->items) watch({item, reached.condition}, span);
      return;
    }
    if (term.kind == Term::Kind::None) return;
    if (!term.is_scalar() && !(term.kind == Term::Kind::Choice && term.variable)) {
      draft_.errors.fail(span, "type-mismatch",
                         fmt::format("a reconciler cannot watch {}", type_phrase(term)),
                         "name the variables that it watches, as in 'watches pod.state, node.cordoned'");
    }
    // Behind a reference, a value counts only while the reference points at it.
    Expressions& pool = draft_.pool();
    const Value low = pool[term.expr].range.low;
    const ExprId elsewhere = pool.constant(low > 0 ? 0 : std::max(low - 1, -limits::kLiteral));
    draft_.watches.push_back(
        {*process_vars_.queued, pool.if_else(reached.condition, term.expr, elsewhere), span});
  }

  static bool is_handler(const FlowEdge& edge) { return edge.failure != nullptr && edge.failure->is_refusal; }

  /// A controller's steps are named after it, with their key. Others are named after the instance, unless no
  /// one wrote them.
  QualifiedName name_of(const std::string& own_name, const Labels& labels, bool is_instances) const {
    if (controller_ == nullptr)
      return labelled((is_instances ? block_.path : process_vars_.locals->path).member(own_name), labels);
    Labels all = process_vars_.symbol->key;
    all.insert(all.end(), labels.begin(), labels.end());
    return labelled(controller_->symbol->path().member(own_name), all);
  }

  ProcessStep::Keys keys_of(const std::string& own_name, const FlowEdge& edge, bool is_instances) const {
    ProcessStep::Keys keys = {{&block_, name_ + "." + own_name}};
    if (is_instances) keys.emplace_back(&block_, own_name);
    if (Block* declaring = edge.scope->block->instance; declaring != &block_)
      keys.emplace_back(declaring, own_name);
    return keys;
  }

  void write(const FlowEdge& edge) {
    const syntax::Name& name = edge.failure != nullptr ? edge.failure->name : edge.member->name;
    const std::string& comment =
        edge.failure != nullptr ? edge.failure->description : edge.member->description;
    Step step{{"", describe(draft_, comment, *edge.scope), name.span}};
    step.process = id_;
    step.from_scenario = scoped_.from_scenario;
    step.guard.push_back({Origin::Position, equals(draft_, process_vars_.position, edge.from), name.span});
    step.guard.insert(step.guard.end(), running_.begin(), running_.end());
    step.effects.push_back(assignment(draft_, process_vars_.position, edge.to, name.span));
    fill(edge, step);
    const bool is_request = edge.kind == FlowEdge::Kind::Step && controller_ != nullptr &&
                            add_host_request(draft_, process_vars_, step);
    const ObjectWrites settled = settle_requests(draft_, step);
    add_resets(draft_, edge.resets, name.span, step.effects);

    const bool is_written = edge.kind == FlowEdge::Kind::Step || edge.kind == FlowEdge::Kind::Failure;
    const bool is_instances = is_written || edge.kind == FlowEdge::Kind::Lock;
    const std::string own_name = edge.kind == FlowEdge::Kind::Wake ? "wake" : name.text;
    const Labels labels = is_written ? edge.labels : Labels();
    step.path = name_of(own_name, labels, is_instances);
    ProcessStep::Keys keys = keys_of(own_name, edge, is_instances);
    if (written_.kind == syntax::Process::Kind::Remedy && edge.from == 0 && step.is_own()) {
      step.path = labelled(process_vars_.locals->path, labels);
      step.kind = Step::Kind::Remedy;
      step.role = StepRole::Written;
      const std::string& description = draft_.system.processes[id_].description;
      if (!description.empty()) step.description = description;
      if (own_name != name_) keys.emplace_back(&block_, name_);
    }
    step.name = step.path.text();
    ProcessStep& added = steps_.emplace_back(ProcessStep{std::move(step), std::move(keys), settled});
    if (added.step.is_own()) add_failures(edge, is_request, added);
  }

  /// An error goes to the step's `or refused`. Without one it ends a pass and requeues, and any other process
  /// stays where it is, to try again.
  void add_failures(const FlowEdge& edge, bool is_request, ProcessStep& added) {
    Step& attempt = added.step;
    const auto has_rule = [](const Conjunct& part) { return part.rule.has_value(); };
    const auto handled = handlers_.find({edge.from, edge.member, edge.labels});
    const FlowEdge* handler = handled != handlers_.end() ? handled->second : nullptr;
    if ((!is_request && std::ranges::none_of(attempt.guard, has_rule)) ||
        (handler == nullptr && !process_vars_.queued))
      return;
    std::vector<Effect> effects;
    QualifiedName name = attempt.path.member("refused");
    ProcessStep::Keys keys;
    if (handler != nullptr) {
      effects.push_back(assignment(draft_, process_vars_.position, handler->to, attempt.span));
      add_resets(draft_, handler->resets, attempt.span, effects);
      if (const std::string& own_name = handler->failure->name.text; !own_name.empty()) {
        name = name_of(own_name, edge.labels, true);
        keys = keys_of(own_name, edge, true);
      }
    } else {
      effects = restart_effects(draft_, process_vars_, attempt.span);
    }
    for (Step& refusal : refusals_of(draft_, attempt, name, effects))
      added.failures.push_back({std::move(refusal), keys});
    if (!is_request) return;
    if (std::ranges::all_of(edge.member->as<syntax::Step>()->failures, &syntax::Step::Failure::is_refusal)) {
      added.failures.push_back({failed_write(attempt, name_of("write_fails", edge.labels, false), effects),
                                {{&block_, name_ + ".write_fails"}}});
    }
    for (Step& conflict : conflicts_of(draft_, process_vars_, added.writes, attempt, effects))
      added.failures.push_back({std::move(conflict), keys});
  }

  StepId add(ProcessStep& each) {
    const StepId id = add_step(draft_, std::move(each.step), block_, "");
    if (controller_ != nullptr) draft_.system.steps[id].instance = controller_->id;
    for (const auto& [block, key] : each.keys) block->steps[key].push_back(id);
    return id;
  }

  void add_steps() {
    for (ProcessStep& each : steps_) {
      const StepId id = add(each);
      for (ProcessStep& failure : each.failures) draft_.refusals[id].push_back(add(failure));
    }
  }

  void fill(const FlowEdge& edge, Step& step) {
    const syntax::Member& member = *edge.member;
    switch (edge.kind) {
      case FlowEdge::Kind::Step:
        step.kind = kind_of(*member.as<syntax::Step>());
        return add_body(draft_, *member.as<syntax::Step>(), *edge.scope, &process_vars_, step);
      case FlowEdge::Kind::Failure:
        step.kind = Step::Kind::DormantFault;
        return add_guard(draft_, *member.as<syntax::Step>(), *edge.scope, step);
      case FlowEdge::Kind::Test: {
        const Span span = member.as<syntax::If>()->condition.span;
        step.kind = Step::Kind::Branch;
        step.role = StepRole::Test;
        step.branch_outcome = edge.outcome;
        step.description = syntax::one_line(*draft_.program.sources, span);
        return step.guard.push_back({Origin::Branch, edge.condition, span});
      }
      case FlowEdge::Kind::Lock:
        return fill_lock(edge, step);
      case FlowEdge::Kind::Requeue:
        step.role = StepRole::Requeue;
        if (step.description.empty())
          step.description = fmt::format("{} asks for another pass.", process_vars_.locals->path.text());
        if (const auto& delay = member.as<syntax::Requeue>()->delay)
          step.delay = delay_of(draft_, *delay, *edge.scope);
        return step.effects.push_back(assignment(draft_, *process_vars_.queued, 1, step.span));
      case FlowEdge::Kind::Wake:
        step.role = StepRole::Wake;
        step.description = fmt::format("{} begins a pass.", process_vars_.locals->path.text());
        step.guard.push_back({Origin::When, read(draft_, *process_vars_.queued), step.span});
        return step.effects.push_back(assignment(draft_, *process_vars_.queued, 0, step.span));
    }
  }

  void fill_lock(const FlowEdge& edge, Step& step) {
    const auto& lock = *edge.member->as<syntax::Lock>();
    const Span span = edge.member->span;
    Expressions& pool = draft_.pool();
    if (step.description.empty()) {
      step.description =
          fmt::format("{} {} {}.", process_vars_.locals->path.text(), lock.acquires ? "locks" : "unlocks",
                      edge.mutex.variable ? draft_.system.variables[*edge.mutex.variable].name
                                          : path_text(draft_, lock.mutex));
    }
    if (lock.acquires) {
      const auto is_free = [&](const Term& mutex) { return boolean(equals(draft_, *mutex.variable, 0)); };
      step.guard.push_back(
          {Origin::When, collapse(draft_, map_choice(draft_, edge.mutex, span, is_free), span).expr, span});
    }
    const auto change = [&](const Term& mutex) -> std::vector<Effect> {
      const Value holder = process_vars_.holder_of.at(*mutex.variable);
      if (lock.acquires) return {assignment(draft_, *mutex.variable, holder, span)};
      // Only the holder may unlock. Anyone else takes the mutex out of its range, which is `invalid`.
      const ExprId next =
          pool.if_else(equals(draft_, *mutex.variable, holder), pool.constant(0), pool.constant(-1));
      return {Effect{.target = mutex.variable, .expr = next, .span = span}};
    };
    for (Effect& effect : act_on_choice(draft_, edge.mutex, span, change))
      step.effects.push_back(std::move(effect));
  }

  Draft& draft_;
  const ScopedMember& scoped_;
  ProcessVariables& process_vars_;
  const syntax::Process& written_;
  Block& block_;
  const std::string& name_;
  Controller* controller_;
  ProcessId id_;
  std::vector<Conjunct> running_;
  std::map<std::tuple<Value, const syntax::Member*, Labels>, const FlowEdge*> handlers_;
  std::vector<ProcessStep> steps_;
};

}  // namespace

void lower_process(Draft& draft, const ScopedMember& scoped, ProcessVariables& process_vars,
                   const Flow& flow) {
  ProcessWriter(draft, scoped, process_vars).write(flow);
}

}  // namespace unwedge::lower
