#include "system/lower/processes.h"

#include <fmt/core.h>

#include "language/lexer.h"
#include "language/limits.h"
#include "system/lower/choices.h"
#include "system/lower/delays.h"
#include "system/lower/effects.h"
#include "system/lower/evaluate.h"
#include "system/lower/paths.h"
#include "system/lower/steps.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Origin = Conjunct::Origin;

class ProcessWriter {
 public:
  ProcessWriter(Draft& draft, const Placed& placed, const Machine& machine)
      : draft_(draft),
        placed_(placed),
        machine_(machine),
        written_(*placed.member->as<syntax::Process>()),
        block_(*machine.symbol->block),
        name_(machine.symbol->name()) {}

  void write(const Flow& flow) {
    const std::string description = describe(draft_, placed_.member->description, block_.scope);
    id_ = draft_.system.processes.add(
        {declared_as(machine_.locals->path, description, machine_.symbol->span(), block_.id),
         machine_.position, flow.done});
    draft_.system.variables[machine_.position].range = {0, flow.positions - 1};
    draft_.stand_ins[machine_.done] =
        flow.done ? equals(draft_, machine_.position, *flow.done) : draft_.pool().constant(0);
    if (written_.running) add_conjuncts(draft_, *written_.running, block_.scope, Origin::Running, running_);
    for (const syntax::Expr& watched : written_.watches) draft_.mistakes.attempt([&] { watch(watched); });
    for (const Move& move : flow.moves) draft_.mistakes.attempt([&] { write(move); });
  }

 private:
  void watch(const syntax::Expr& expr) {
    for (const Reached& reached : follow_path(draft_, expr, block_.scope)) watch(reached, expr.span);
  }

  void watch(const Reached& reached, Span span) {
    const Term& term = reached.term;
    if (term.kind == Term::Kind::List || term.kind == Term::Kind::Record) {
      draft_.mistakes.charge(span, term.list->items.size());
      for (const Term& item : term.list->items) watch({item, reached.condition}, span);
      return;
    }
    if (term.kind == Term::Kind::None) return;
    if (!term.is_scalar() && !(term.kind == Term::Kind::Choice && term.variable)) {
      draft_.mistakes.fail(span, "type-mismatch",
                           fmt::format("a reconciler cannot watch {}", type_phrase(term)),
                           "name the variables that it watches, as in 'watches pod.state, node.cordoned'");
    }
    // Behind a reference, a value counts only while the reference points at it.
    Expressions& pool = draft_.pool();
    const Value low = pool[term.expr].range.low;
    const ExprId elsewhere = pool.constant(low > 0 ? 0 : std::max(low - 1, -limits::kLiteral));
    draft_.watches.push_back({*machine_.queued, pool.if_else(reached.condition, term.expr, elsewhere), span});
  }

  void write(const Move& move) {
    const syntax::Name& name = move.failure != nullptr ? move.failure->name : move.member->name;
    const std::string& comment =
        move.failure != nullptr ? move.failure->description : move.member->description;
    Step step{{"", describe(draft_, comment, *move.scope), name.span}};
    step.process = id_;
    step.from_scenario = placed_.from_scenario;
    step.guard.push_back({Origin::Position, equals(draft_, machine_.position, move.from), name.span});
    step.guard.insert(step.guard.end(), running_.begin(), running_.end());
    step.effects.push_back(assignment(draft_, machine_.position, move.to, name.span));
    fill(move, step);
    add_resets(draft_, move.resets, name.span, step.effects);

    const bool is_written = move.kind == Move::Kind::Step || move.kind == Move::Kind::Failure;
    const std::string own_name = move.kind == Move::Kind::Wake ? "wake" : name.text;
    const QualifiedName& process = machine_.locals->path;
    QualifiedName path =
        (is_written || move.kind == Move::Kind::Lock ? block_.path : process).member(own_name);
    const bool begins_remedy =
        written_.kind == syntax::Process::Kind::Remedy && move.from == 0 && step.is_own();
    if (begins_remedy) {
      path = process;
      step.kind = Step::Kind::Remedy;
      step.role = StepRole::Written;
      const std::string& description = draft_.system.processes[id_].description;
      if (!description.empty()) step.description = description;
    }
    const std::string key = path.relative_to(block_.path);
    step.path = is_written ? labelled(path, move.labels) : path;
    step.name = step.path.text();
    const StepId id = add_step(draft_, std::move(step), block_, key);

    const auto also_under = [&](Block& block, const std::string& other) {
      if (&block != &block_ || other != key) block.steps[other].push_back(id);
    };
    also_under(block_, name_ + "." + own_name);
    if (begins_remedy) also_under(block_, own_name);
    if (Block& declaring = *move.scope->block->instance; &declaring != &block_)
      also_under(declaring, own_name);
  }

  void fill(const Move& move, Step& step) {
    const syntax::Member& member = *move.member;
    switch (move.kind) {
      case Move::Kind::Step:
        step.kind = kind_of(*member.as<syntax::Step>());
        return add_body(draft_, *member.as<syntax::Step>(), *move.scope, &machine_, step);
      case Move::Kind::Failure:
        step.kind = Step::Kind::DormantFault;
        return add_guard(draft_, *member.as<syntax::Step>(), *move.scope, step);
      case Move::Kind::Test: {
        const Span span = member.as<syntax::If>()->condition.span;
        step.kind = Step::Kind::Branch;
        step.role = StepRole::Test;
        step.branch_outcome = move.outcome;
        step.description = syntax::one_line(*draft_.program.sources, span);
        return step.guard.push_back({Origin::Branch, move.condition, span});
      }
      case Move::Kind::Lock:
        return fill_lock(move, step);
      case Move::Kind::Requeue:
        step.role = StepRole::Requeue;
        if (step.description.empty())
          step.description = fmt::format("{} asks for another pass.", machine_.locals->path.text());
        if (const auto& delay = member.as<syntax::Requeue>()->delay)
          step.delay = delay_of(draft_, *delay, *move.scope);
        return step.effects.push_back(assignment(draft_, *machine_.queued, 1, step.span));
      case Move::Kind::Wake:
        step.role = StepRole::Wake;
        step.description = fmt::format("{} begins a pass.", machine_.locals->path.text());
        step.guard.push_back({Origin::When, read(draft_, *machine_.queued), step.span});
        return step.effects.push_back(assignment(draft_, *machine_.queued, 0, step.span));
    }
  }

  void fill_lock(const Move& move, Step& step) {
    const auto& lock = *move.member->as<syntax::Lock>();
    const Span span = move.member->span;
    Expressions& pool = draft_.pool();
    if (step.description.empty()) {
      step.description =
          fmt::format("{} {} {}.", machine_.locals->path.text(), lock.acquires ? "locks" : "unlocks",
                      move.mutex.variable ? draft_.system.variables[*move.mutex.variable].name
                                          : path_text(draft_, lock.mutex));
    }
    if (lock.acquires) {
      const auto is_free = [&](const Term& mutex) { return boolean(equals(draft_, *mutex.variable, 0)); };
      step.guard.push_back(
          {Origin::When, collapse(draft_, map_choice(draft_, move.mutex, span, is_free), span).expr, span});
    }
    const auto change = [&](const Term& mutex) -> std::vector<Effect> {
      const Value holder = machine_.holder_of.at(*mutex.variable);
      if (lock.acquires) return {assignment(draft_, *mutex.variable, holder, span)};
      // Only the holder may unlock. Anyone else takes the mutex out of its range, which is `invalid`.
      const ExprId next =
          pool.if_else(equals(draft_, *mutex.variable, holder), pool.constant(0), pool.constant(-1));
      return {Effect{.target = mutex.variable, .expr = next, .span = span}};
    };
    for (Effect& effect : act_on_choice(draft_, move.mutex, span, change))
      step.effects.push_back(std::move(effect));
  }

  Draft& draft_;
  const Placed& placed_;
  const Machine& machine_;
  const syntax::Process& written_;
  Block& block_;
  const std::string& name_;
  ProcessId id_;
  std::vector<Conjunct> running_;
};

}  // namespace

void lower_process(Draft& draft, const Placed& placed, const Machine& machine, const Flow& flow) {
  ProcessWriter(draft, placed, machine).write(flow);
}

}  // namespace unwedge::lower
