#include "explain/wait_formatter.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/phrases.h"
#include "explain/narrate.h"
#include "explain/plain_words.h"
#include "language/lexer.h"
#include "system/describe.h"
#include "system/tolerant.h"

namespace unwedge {

WaitFormatter::WaitFormatter(const ExplainContext& context, const WaitGraph& graph,
                             const TraceHistory* history)
    : context_(context),
      system_(context.system),
      expressions_(context.writes.expressions()),
      graph_(graph),
      history_(history) {}

std::string WaitFormatter::only_part(const Link& link) const {
  const auto is_beside_definition = [&](VariableId id) {
    return system_.variables[id].instance == system_.definitions[*link.need.definition].instance;
  };
  if (!link.need.definition ||
      std::ranges::all_of(expressions_.variables_in({link.need.condition}), is_beside_definition))
    return condition(link);
  Wait whole;
  add_whole(link, whole);
  return fmt::format("{} ({})", condition(link), context_text(whole));
}

/// The `def` that the condition is part of, and the other instance whose `needs` it is.
void WaitFormatter::add_whole(const Link& link, Wait& wait) const {
  const std::optional<InstanceId> by = link.requirement.required_by;
  QualifiedName required = by ? system_.instances[*by].path : QualifiedName();
  QualifiedName defined;
  if (link.need.definition) {
    defined = system_.definitions[*link.need.definition].path;
    if (defined.is_within(required)) required = {};
  }
  wait.context.definition = defined.text();
  wait.context.wants_definition_false = !link.need.definition_wanted;
  wait.context.required_by = required.text();
  if (defined.empty() != required.empty()) {
    const QualifiedName& whole = defined.empty() ? required : defined;
    const QualifiedName& owner = whole.owner().empty() ? whole.without_arguments() : whole.owner();
    const auto is_in_owner = [&](const QualifiedName& name) {
      return name == owner || name.is_within(owner);
    };
    wait.context.is_obvious = is_in_owner(wait.path) || std::ranges::any_of(wait.mentions, is_in_owner);
  }
  wait.mentions.insert(wait.mentions.end(), {defined, required});
}

/// The step that the way leads to, if the first step does not itself touch what is waited for.
std::string WaitFormatter::destination(const Link& into) {
  const BlockedPlan& blocked = *into.blocked;
  const auto touches = [&](StepId step) {
    return std::ranges::any_of(expressions_.variables_in({into.need.condition}),
                               [&](VariableId id) { return context_.writes.outcome(step).contains(id); });
  };
  if (blocked.behind || touches(blocked.step)) return "";
  const auto last = std::ranges::find_if(blocked.then, touches);
  return last == blocked.then.end() ? "" : system_.steps[*last].name;
}

std::optional<std::size_t> WaitFormatter::lost_at(const Link& link) const {
  if (history_ == nullptr || context_.end.ever(link.need.condition)) return std::nullopt;
  return history_->lost_at(expressions_, link.need.condition);
}

bool WaitFormatter::is_missed_chance(const Link& link) const {
  return link.blocked && lost_at(link) && history_->has_run(link.blocked->step);
}

DeadEnd WaitFormatter::missed_chance(const Link& link) const {
  const std::size_t lost = *lost_at(link);
  return {condition(link),           "that was true only until " + step_number(lost),
          step_name(lost),           {},
          DeadEnd::Kind::Unmeetable, lost};
}

std::string WaitFormatter::step_number(std::size_t index) const {
  return fmt::format("step {}, {}", index + 1, step_name(index));
}

const std::string& WaitFormatter::step_name(std::size_t index) const {
  return system_.steps[history_->step_at(index)].name;
}

std::string WaitFormatter::condition(const Link& link, IndexStyle indexes) const {
  return describe_condition(system_, expressions_, link.need.condition, true, indexes);
}

std::string WaitFormatter::wanted(const Link& link) const {
  return wanted_phrase(system_, expressions_, link.need.condition, link.need.definition,
                       link.need.definition_wanted);
}

std::vector<QualifiedName> WaitFormatter::mentions(ExprId condition) const {
  return names_in(system_, expressions_, condition);
}

ClaimedWait WaitFormatter::wait(const Link& into, const Link& out) {
  const BlockedPlan& blocked = *into.blocked;
  ClaimedWait wait{{refer_to(system_, blocked.step)},
                   blocked.step,
                   out.need.condition,
                   !context_.end.ever(out.need.condition)};
  Wait& reported = wait.reported;
  reported.kind = wait.throughout ? Wait::Kind::Condition : Wait::Kind::Timing;
  reported.waits_for = condition(out);
  reported.mentions = mentions(out.need.condition);
  reported.wanted = wanted(out);
  const std::vector<VariableId> read = expressions_.variables_in({out.need.condition});
  const Instance& own = system_.instances[system_.steps[blocked.step].instance];
  reported.is_inward = !own.path.empty() && std::ranges::all_of(read, [&](VariableId id) {
    return system_.variables[id].path.is_within(own.path);
  });
  if (blocked.kind == BlockedPlan::Kind::Unreachable) {
    reported.waits_for = process_of(blocked.step).name + " to get to it";
    reported.mentions = {process_of(blocked.step).path};
  }
  reported.runs_in_vain = is_ever_enabled(blocked.step);
  reported.condition_location = system_.sources->locate(out.requirement.span);
  WaitContext& context = reported.context;
  context.is_constant = expressions_.constant_value(out.need.condition).has_value();
  context.lock_holders = lock_holders(out.need.condition);
  wait.rule = out.requirement.rule;
  if (wait.rule) {
    reported.refusal = system_.rules[*wait.rule].description;
    reported.plain_refusal = refusal_phrase(system_, system_.steps[blocked.step], *wait.rule);
  }
  if (context.is_constant) {
    reported.waits_for = written(out.requirement);
    reported.wanted = out.requirement.rule ? reported.waits_for : "`" + reported.waits_for + "` to hold";
  } else if (context.lock_holders.empty()) {
    add_whole(out, reported);
  }
  for (const StepId step : blocked.then) {
    const std::string& name = system_.steps[step].name;
    if (!is_ever_enabled(step) && std::ranges::count(reported.then, name) == 0) reported.then.push_back(name);
  }
  const bool is_bare = !context.is_constant && context.lock_holders.empty() && context.definition.empty() &&
                       context.required_by.empty();
  if (const auto need =
          is_bare && !blocked.behind ? further_need(blocked, out.need.condition) : std::nullopt) {
    context.next_need = describe_condition(system_, expressions_, *need);
    std::ranges::copy(mentions(*need), std::back_inserter(reported.mentions));
  }
  context.destination = destination(into);
  return wait;
}

/// What a later step of the same way lacks, if that is one plain thing and the first step does not wait for
/// it.
std::optional<ExprId> WaitFormatter::further_need(const BlockedPlan& blocked, ExprId first_need) {
  for (const Conjunct& later : blocked.unmet_later) {
    const std::vector<VariableId> read = expressions_.variables_in({later.condition});
    if (read.size() != 1 || context_.end.ever(later.condition) ||
        read == expressions_.variables_in({first_need}))
      continue;
    return later.condition;
  }
  return std::nullopt;
}

void WaitFormatter::add(const Link& into, const Link& out, std::vector<ClaimedWait>& waits) {
  add_order(into, out, waits);
  waits.push_back(wait(into, out));
}

void WaitFormatter::add_order(const Link& into, const Link& out, std::vector<ClaimedWait>& waits) {
  const std::optional<StepId> behind = into.blocked->behind;
  if (!behind) return;
  ClaimedWait order{
      {refer_to(system_, *behind)}, *behind, out.need.condition, !context_.end.ever(out.need.condition)};
  const bool is_restart = system_.steps[into.blocked->step].process != system_.steps[*behind].process;
  order.reported.kind = is_restart ? Wait::Kind::Condition : Wait::Kind::Order;
  order.reported.waits_for = system_.steps[into.blocked->step].name;
  if (is_restart) order.reported.context.restarts = process_of(*behind).name;
  order.reported.runs_in_vain = is_ever_enabled(*behind);
  order.reported.condition_location = order.reported.location;
  waits.push_back(std::move(order));
}

DeadEnd WaitFormatter::dead_end(const Link* waiter, const Link& link) {
  const ExprId lacking = link.need.condition;
  if (link.blocked) {
    const std::string& step = system_.steps[link.blocked->step].name;
    return {condition(link),
            fmt::format("though {} can run, it is never true when it is needed", step),
            step,
            {},
            DeadEnd::Kind::Untimely};
  }
  if (graph_.nodes[link.to].kind == WaitGraph::Node::Kind::Missed)
    return {condition(link), "that is true only at other times", "", {}, DeadEnd::Kind::Untimely};
  if (expressions_.constant_value(lacking)) {
    return {waiter != nullptr ? written(link.requirement) : "false", "with these options that is never true"};
  }
  const std::vector<VariableId> variables = expressions_.variables_in({lacking});
  if (is_wake_up(context_, lacking)) {
    return {system_.processes[system_.variables[variables[0]].process.value()].name + " to be woken",
            "nothing that it watches changes any more",
            "",
            {},
            DeadEnd::Kind::NotWoken};
  }
  if (variables.size() == 1 && system_.variables[variables[0]].role == Variable::Role::Position) {
    const Process& declared = system_.processes[system_.variables[variables[0]].process.value()];
    const bool has_finished = declared.done && values_of(declared.position) == std::set{*declared.done};
    const bool is_own = waiter != nullptr && waiter->blocked->kind == BlockedPlan::Kind::Unreachable;
    return {is_own ? declared.name + " to get to it" : condition(link),
            declared.name + (has_finished ? " has finished" : " can never get there from where it is")};
  }
  std::string reason = was_true_at_start(lacking) ? "nothing can bring it back" : "nothing can make it true";
  if (variables.size() == 1 && expressions_[lacking].op != Op::Not) reason += stuck_value(variables[0]);
  reason += outside_help(lacking, variables);
  const std::optional<std::size_t> lost = lost_at(link);
  if (!lost) return {condition(link), reason};
  return {condition(link),           reason + ". It was true until " + step_number(*lost),
          step_name(*lost),          {},
          DeadEnd::Kind::Unmeetable, lost};
}

const Process& WaitFormatter::process_of(StepId step) const {
  return system_.processes[*system_.steps[step].process];
}

/// Constants have folded the condition away, so only its source can say what it was.
std::string WaitFormatter::written(const Conjunct& requirement) const {
  if (!requirement.rule) return syntax::one_line(*system_.sources, requirement.span);
  const Rule& rule = system_.rules[*requirement.rule];
  const std::string& refuser = system_.instances[rule.instance].name;
  return fmt::format("{} to allow {}()", refuser.empty() ? "a rule" : refuser, rule.name);
}

std::string WaitFormatter::outside_help(ExprId lacking, const std::vector<VariableId>& variables) {
  std::vector<std::string> outsiders;
  for (const VariableId variable : variables) {
    for (const StepId id : context_.writes.writers(variable)) {
      const Step& step = system_.steps[id];
      if (step.is_own() || std::ranges::count(outsiders, step.name) > 0) continue;
      if (context_.end.ever(Substitution(expressions_, context_.writes.outcome(id))(lacking)))
        outsiders.push_back(step.name);
    }
  }
  return outsiders.empty() ? "" : fmt::format(", short of a fault or remedy ({})", listed(outsiders, 3));
}

bool WaitFormatter::is_ever_enabled(StepId step) {
  std::vector<ExprId> conditions;
  for (const Conjunct& conjunct : system_.steps[step].guard) conditions.push_back(conjunct.condition);
  return context_.end.ever(expressions_.all(conditions));
}

bool WaitFormatter::was_true_at_start(ExprId condition) const {
  State start;
  for (const Variable& variable : system_.variables) start.add(variable.initial.front());
  return try_evaluate(expressions_, condition, start) == 1;
}

const std::set<Value>& WaitFormatter::values_of(VariableId variable) {
  return context_.end.values(context_.writes.read(variable));
}

std::string WaitFormatter::stuck_value(VariableId variable) {
  const Variable& declared = system_.variables[variable];
  if (values_of(variable).size() != 1 || declared.range.high - declared.range.low < 2) return "";
  return " from " + describe_value(system_, variable, *values_of(variable).begin());
}

std::vector<std::string> WaitFormatter::lock_holders(ExprId lacking) {
  const std::vector<VariableId> variables = expressions_.variables_in({lacking});
  if (variables.size() != 1 || system_.variables[variables[0]].role != Variable::Role::Lock) return {};
  std::vector<std::string> holders;
  for (const Value value : values_of(variables[0])) {
    if (value != 0) holders.push_back(describe_value(system_, variables[0], value));
  }
  return holders;
}

}  // namespace unwedge
