#include "system/lower/flow.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/limits.h"
#include "system/lower/access.h"
#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/declarations.h"
#include "system/lower/evaluate.h"
#include "system/lower/informers.h"
#include "system/lower/names.h"
#include "system/lower/steps.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using PointId = Id<struct PointTag>;

/// A place between two items. The process either waits there or passes straight on.
struct Point {
  std::optional<PointId> jump;
  std::vector<VariableId> resets;  ///< Of the jump.
  std::vector<PointId> successors;
  std::string_view choice_of;  ///< Set where branches begin, so that only steps may follow.
  std::optional<Value> position;
};

/// What surrounds an item.
struct Context {
  const Scope* scope;
  Labels labels;
  PointId exit;
  std::optional<std::pair<PointId, PointId>> loop;  ///< Its head, and the point after it.
};

class FlowBuilder {
 public:
  FlowBuilder(Draft& draft, ProcessVariables& process_vars)
      : draft_(draft), process_vars_(process_vars), member_(*process_vars.symbol->declaration.member) {}

  Flow run() {
    const auto& process = *member_.as<syntax::Process>();
    const PointId start = points_.add({});
    end_ = points_.add({});
    const Context context{&process_vars_.locals->scope, {}, end_};
    adopt_locals(*process_vars_.locals, process.body);
    if (process.kind == syntax::Process::Kind::Remedy) points_[start].choice_of = "a remedy";
    const PointId first =
        process_vars_.queued ? add_edge(FlowEdge::Kind::Wake, member_, context, start) : start;
    jump(block(process.body, context, first), end_, member_.name.span);
    if (process_vars_.queued) {
      points_[end_].jump = start;
      points_[end_].resets = process_vars_.all_locals;
    }
    return number(start);
  }

 private:
  /// Returns the point after the items. Nothing leads there if they all jump away.
  PointId block(const syntax::Members& items, const Context& context, PointId at) {
    for (const syntax::Member& member : items) {
      const ErrorLog::DepthGuard depth_guard(draft_.errors, member.name.span);
      if (draft_.errors.attempt([&] { at = item(member, context, at); })) continue;
      // Carry on as if it had been a step, so that the mistake causes no others.
      at = points_.add({});
      ++steps_;
      draft_.has_broken_process = true;
    }
    return at;
  }

  PointId item(const syntax::Member& member, const Context& context, PointId at) {
    if (member.is<syntax::Step>()) return step(member, context, at);
    if (member.is<syntax::If>()) return test(member, context, at);
    if (member.is<syntax::Loop>()) return loop(member, context, at);
    if (member.is<syntax::Either>()) return either(member, context, at);
    if (member.is<syntax::For>()) return repeat(member, context, at);
    if (member.is<syntax::Do>()) return run_sequence(member, context, at);
    if (member.is<syntax::Lock>()) return lock(member, context, at);
    if (member.is<syntax::Var, syntax::Watch>()) return at;
    if (member.is<syntax::Requeue>()) {
      if (!process_vars_.queued)
        draft_.errors.fail(member.name.span, "misplaced",
                           "'requeue' can only stand in a reconciler or a controller");
      jump(add_edge(FlowEdge::Kind::Requeue, member, context, at), end_, member.span);
    } else if (*member.as<syntax::Jump>() == syntax::Jump::Return) {
      jump(at, context.exit, member.span);
    } else if (context.loop) {
      jump(at, *member.as<syntax::Jump>() == syntax::Jump::Break ? context.loop->second : context.loop->first,
           member.span);
    } else {
      draft_.errors.fail(member.span, "misplaced",
                         fmt::format("'{}' can only stand in a 'loop' or a 'for'", member.name.text),
                         "'return' ends a process, a sequence or a reconciler's pass");
    }
    return points_.add({});
  }

  PointId step(const syntax::Member& member, const Context& context, PointId at) {
    const auto& written = *member.as<syntax::Step>();
    if (written.kind == syntax::Step::Kind::Fault && points_[at].choice_of != kBranch) {
      draft_.errors.fail(member.name.span, "misplaced",
                         "a process cannot wait for a fault, which may never happen",
                         "write 'step ... or fault name', or begin a branch of 'either' with it");
    }
    const PointId after = points_.add({});
    const auto add = [&](const syntax::Step::Failure* failure, PointId to) {
      const auto bound = [&](const Scope& scope, const Labels& labels) {
        const FlowEdge::Kind kind = failure != nullptr ? FlowEdge::Kind::Failure : FlowEdge::Kind::Step;
        add_edge(kind, member, {draft_.keep(scope), labels}, at, to);
        edges_.back().failure = failure;
      };
      for_each_binding(draft_, written.binders, *context.scope, context.labels, bound);
    };
    ++steps_;
    add(nullptr, after);
    for (const syntax::Step::Failure& failure : written.failures) {
      const PointId failed = points_.add({});
      add(&failure, failed);
      jump(block(failure.body, context, failed), after, failure.name.span);
    }
    return after;
  }

  PointId test(const syntax::Member& member, const Context& context, PointId at) {
    const auto& branch = *member.as<syntax::If>();
    ExprId condition = condition_of(draft_, branch.condition, *context.scope);
    if (process_vars_.controller() != nullptr) condition = read_from_copy(draft_, process_vars_, condition);
    if (const auto value = draft_.pool().constant_value(condition)) {
      return block(*value != 0 ? branch.body : branch.otherwise, context, at);
    }
    require_no_choice(at, member.name.span);
    const PointId if_true = add_edge(FlowEdge::Kind::Test, member, context, at);
    edges_.back().condition = condition;
    const PointId if_false = add_edge(FlowEdge::Kind::Test, member, context, at);
    edges_.back().condition = draft_.pool().negation(condition);
    edges_.back().outcome = false;
    const PointId after = points_.add({});
    jump(block(branch.body, context, if_true), after, member.span);
    jump(block(branch.otherwise, context, if_false), after, member.span);
    return after;
  }

  PointId loop(const syntax::Member& member, Context context, PointId at) {
    const PointId head = points_.add({});
    const PointId after = points_.add({});
    jump(at, head, member.name.span);
    context.loop = {head, after};
    const std::size_t steps_before = steps_;
    jump(block(member.as<syntax::Loop>()->body, context, head), head, member.span);
    // Tests are edges, so a loop may poll with them, but one that has nothing else is a mistake.
    if (can_reach(head, head, steps_ == steps_before)) {
      points_[head].jump.reset();
      draft_.errors.fail(member.name.span, "empty-loop", "this loop can go round without taking a step",
                         "to wait for something, write 'step wait when condition'");
    }
    return after;
  }

  PointId either(const syntax::Member& member, const Context& context, PointId at) {
    const PointId after = points_.add({});
    points_[at].choice_of = kBranch;
    for (const syntax::Either::Branch& branch : member.as<syntax::Either>()->branches) {
      draft_.errors.attempt([&] { jump(block(branch.body, context, at), after, branch.opening); });
    }
    return after;
  }

  PointId repeat(const syntax::Member& member, const Context& context, PointId at) {
    const auto& each = *member.as<syntax::For>();
    const syntax::Expr& domain = each.binder.domain;
    const PointId after = points_.add({});
    std::size_t index = 0;
    for (const Term& element : elements_of(draft_, evaluate(draft_, domain, *context.scope), domain.span)) {
      const PointId next = points_.add({});
      const Context inner{draft_.keep(context.scope->with(each.binder.name.text, element)),
                          add_label(draft_, context.labels, element, index++),
                          context.exit,
                          {{next, after}}};
      jump(block(each.body, inner, at), next, member.name.span);
      at = next;
    }
    jump(at, after, member.name.span);
    return after;
  }

  PointId run_sequence(const syntax::Member& member, const Context& context, PointId at) {
    const syntax::Expr& call = member.as<syntax::Do>()->call;
    const syntax::Expr& path = call.kind == syntax::Expr::Kind::Call ? call.operands[0] : call;
    const Term callee = locate(draft_, path, *context.scope);
    if (callee.kind == Term::Kind::Choice) {
      draft_.errors.fail(path.span, "not-constant", "'do' cannot go through a reference or a run-time index",
                         "pass the reference to a sequence as an argument");
    }
    const auto* sequence =
        callee.kind == Term::Kind::Callable ? callee.symbol->declaration.as<syntax::Sequence>() : nullptr;
    if (sequence == nullptr) fail_type(draft_, path.span, "a sequence", callee);
    const Arguments arguments(draft_, *callee.symbol, sequence->parameters, call, *context.scope);
    const CycleGuard cycle_guard(draft_, *callee.symbol, call.span);
    Block& locals = add_locals(draft_, *process_vars_.symbol, sequence->body, arguments.scope());
    const PointId after = points_.add({});
    const PointId exit = points_.add({after, adopt_locals(locals, sequence->body)});
    jump(block(sequence->body, {&locals.scope, context.labels, exit}, at), exit, call.span);
    return after;
  }

  PointId lock(const syntax::Member& member, const Context& context, PointId at) {
    const syntax::Expr& path = member.as<syntax::Lock>()->mutex;
    const Term mutex = locate(draft_, path, *context.scope);
    map_choice(draft_, mutex, path.span, [&](const Term& each) {
      if (each.kind != Term::Kind::Mutex) fail_type(draft_, path.span, "a mutex", each);
      Variable& variable = draft_.system.variables[*each.variable];
      if (process_vars_.holder_of.emplace(*each.variable, variable.range.high + 1).second) {
        ++variable.range.high;
        Type& holders = draft_.system.types[variable.type];
        holders.members.push_back(process_vars_.locals->path.text());
        holders.paths.push_back(process_vars_.locals->path);
      }
      return each;
    });
    const PointId after = add_edge(FlowEdge::Kind::Lock, member, context, at);
    edges_.back().mutex = mutex;
    return after;
  }

  std::vector<VariableId> adopt_locals(Block& locals, const syntax::Members& body) {
    std::vector<VariableId> adopted;
    const auto adopt = [&](const syntax::Member& member) {
      Symbol& symbol = *find_in(draft_, locals, member.name.text);
      if (symbol.name() == "done" ||
          (process_vars_.queued && (symbol.name() == "idle" || symbol.name() == "queued"))) {
        draft_.errors.report(symbol.span(), "duplicate-name",
                             fmt::format("'{}' is a member of the process already", symbol.name()));
      }
      const int copy = ++copies_[member.name.text];
      for (const VariableId id : variables_of(value_of(draft_, symbol, symbol.span()))) {
        Variable& variable = draft_.system.variables[id];
        if (variable.initial.size() > 1) {
          draft_.errors.fail(symbol.span(), "misplaced",
                             "a local variable cannot start as 'oneof', since it is reset");
        }
        if (copy > 1) variable.name += fmt::format("#{}", copy);
        adopted.push_back(id);
      }
    };
    for (const syntax::Member& member : body) {
      if (member.is<syntax::Var>()) draft_.errors.attempt([&] { adopt(member); });
    }
    process_vars_.all_locals.insert(process_vars_.all_locals.end(), adopted.begin(), adopted.end());
    return adopted;
  }

  PointId add_edge(FlowEdge::Kind kind, const syntax::Member& member, const Context& context, PointId from,
                   std::optional<PointId> to = std::nullopt) {
    if (edges_.size() >= limits::kSteps) draft_.errors.refuse(member.name.span, "steps", limits::kSteps);
    draft_.errors.charge(member.name.span, 8);
    if (!to) to = points_.add({});
    if (kind != FlowEdge::Kind::Test) ++steps_;
    edges_.push_back({kind, &member, context.scope, context.labels});
    endpoints_.emplace_back(from, *to);
    points_[from].successors.push_back(*to);
    return *to;
  }

  void require_no_choice(PointId at, Span span) {
    if (points_[at].choice_of.empty()) return;
    draft_.errors.fail(span, "misplaced", fmt::format("{} must begin with a step", points_[at].choice_of));
  }

  void jump(PointId from, PointId to, Span span) {
    require_no_choice(from, span);
    draft_.errors.charge(span, 4);
    points_[from].jump = to;
  }

  /// Whether a path of one or more jumps, or edges if they count, leads from one point to the other.
  bool can_reach(PointId from, PointId to, bool edges_count) {
    std::set<PointId> seen;
    for (std::vector<PointId> open = {from}; !open.empty();) {
      const Point& point = points_[open.back()];
      open.pop_back();
      draft_.errors.charge(member_.name.span);
      std::vector<PointId> next = edges_count ? point.successors : std::vector<PointId>();
      if (point.jump) next.push_back(*point.jump);
      for (const PointId id : next) {
        if (id == to) return true;
        if (seen.insert(id).second) open.push_back(id);
      }
    }
    return false;
  }

  /// Follows the jumps, and gathers their resets.
  PointId settle(PointId at, std::vector<VariableId>& resets) {
    for (; points_[at].jump; at = *points_[at].jump) {
      draft_.errors.charge(member_.name.span, 1 + points_[at].resets.size());
      resets.insert(resets.end(), points_[at].resets.begin(), points_[at].resets.end());
    }
    std::ranges::sort(resets);
    resets.erase(std::unique(resets.begin(), resets.end()), resets.end());
    return at;
  }

  Flow number(PointId start) {
    Flow flow{std::move(edges_), 0};
    const auto position_of = [&](PointId at) {
      if (!points_[at].position) points_[at].position = flow.positions++;
      return *points_[at].position;
    };
    std::vector<VariableId> ignored;
    position_of(settle(start, ignored));
    for (std::size_t index = 0; index < endpoints_.size(); ++index) {
      flow.edges[index].from = position_of(endpoints_[index].first);
    }
    const bool has_end = !process_vars_.queued && can_reach(start, end_, true);
    for (std::size_t index = 0; index < endpoints_.size(); ++index) {
      FlowEdge& edge = flow.edges[index];
      const PointId to = settle(endpoints_[index].second, edge.resets);
      // Only an edge that nothing leads to can reach an end that the process does not have.
      edge.to = to == end_ && !has_end ? edge.from : position_of(to);
    }
    if (has_end) flow.done = position_of(end_);
    return flow;
  }

  static constexpr std::string_view kBranch = "each branch of 'either'";

  Draft& draft_;
  ProcessVariables& process_vars_;
  const syntax::Member& member_;
  Table<PointId, Point> points_;
  PointId end_;
  std::vector<FlowEdge> edges_;
  std::vector<std::pair<PointId, PointId>> endpoints_;  ///< Of each edge.
  std::size_t steps_ = 0;
  std::map<std::string_view, int> copies_;
};

}  // namespace

Flow plan_flow(Draft& draft, ProcessVariables& process_vars) {
  return FlowBuilder(draft, process_vars).run();
}

}  // namespace unwedge::lower
