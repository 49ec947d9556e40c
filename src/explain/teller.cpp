#include "explain/teller.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/phrases.h"
#include "explain/narrate.h"
#include "language/lexer.h"
#include "system/describe.h"
#include "system/tolerant.h"

namespace unwedge {

Teller::Teller(const Scene& scene, const WaitGraph& graph, const History* history)
    : scene_(scene),
      system_(scene.system),
      expressions_(scene.writes.expressions()),
      graph_(graph),
      history_(history) {}

std::string Teller::only_part(const Link& link) const {
  const auto is_beside_definition = [&](VariableId id) {
    return system_.variables[id].instance == system_.definitions[*link.lack.definition].instance;
  };
  if (!link.lack.definition ||
      std::ranges::all_of(expressions_.variables_in({link.lack.condition}), is_beside_definition))
    return condition(link);
  Wait whole;
  add_whole(link, whole);
  return fmt::format("{} ({})", condition(link), context_text(whole));
}

/// The `def` that the condition is part of, and the other instance whose `needs` it is.
void Teller::add_whole(const Link& link, Wait& wait) const {
  const std::optional<InstanceId> by = link.requirement.required_by;
  QualifiedName required = by ? system_.instances[*by].path : QualifiedName();
  QualifiedName defined;
  if (link.lack.definition) {
    defined = system_.definitions[*link.lack.definition].path;
    if (defined.is_within(required)) required = {};
  }
  wait.context.definition = defined.text();
  wait.context.wants_definition_false = !link.lack.definition_wanted;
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
std::string Teller::destination(const Link& into) {
  const Stall& stall = *into.stall;
  const auto touches = [&](StepId step) {
    return std::ranges::any_of(expressions_.variables_in({into.lack.condition}),
                               [&](VariableId id) { return scene_.writes.outcome(step).contains(id); });
  };
  if (stall.behind || touches(stall.step)) return "";
  const auto last = std::ranges::find_if(stall.then, touches);
  return last == stall.then.end() ? "" : system_.steps[*last].name;
}

std::optional<std::size_t> Teller::lost_at(const Link& link) const {
  if (history_ == nullptr || scene_.end.ever(link.lack.condition)) return std::nullopt;
  return history_->lost_at(expressions_, link.lack.condition);
}

bool Teller::is_missed_chance(const Link& link) const {
  return link.stall && lost_at(link) && history_->has_run(link.stall->step);
}

DeadEnd Teller::missed_chance(const Link& link) const {
  return {condition(link), "that was true only until " + step_number(*lost_at(link))};
}

std::string Teller::step_number(std::size_t index) const {
  return fmt::format("step {}, {}", index + 1, system_.steps[history_->step_at(index)].name);
}

std::string Teller::condition(const Link& link, Indexes indexes) const {
  return describe_condition(system_, expressions_, link.lack.condition, true, indexes);
}

std::vector<QualifiedName> Teller::mentions(ExprId condition) const {
  return names_in(system_, expressions_, condition);
}

ClaimedWait Teller::wait(const Link& into, const Link& out) {
  const Stall& stall = *into.stall;
  ClaimedWait wait{
      {refer_to(system_, stall.step)}, stall.step, out.lack.condition, !scene_.end.ever(out.lack.condition)};
  Wait& told = wait.told;
  told.kind = wait.throughout ? Wait::Kind::Condition : Wait::Kind::Timing;
  told.waits_for = condition(out);
  told.mentions = mentions(out.lack.condition);
  if (stall.kind == Stall::Kind::Unreachable) {
    told.waits_for = process_of(stall.step).name + " to get to it";
    told.mentions = {process_of(stall.step).path};
  }
  told.runs_in_vain = is_ever_enabled(stall.step);
  told.condition_location = system_.sources->locate(out.requirement.span);
  WaitContext& context = told.context;
  context.is_constant = expressions_.constant_value(out.lack.condition).has_value();
  context.lock_holders = lock_holders(out.lack.condition);
  if (context.is_constant) {
    told.waits_for = written(out.requirement.span);
  } else if (context.lock_holders.empty()) {
    add_whole(out, told);
  }
  for (const StepId step : stall.then) {
    const std::string& name = system_.steps[step].name;
    if (!is_ever_enabled(step) && std::ranges::count(told.then, name) == 0) told.then.push_back(name);
  }
  const bool is_bare = !context.is_constant && context.lock_holders.empty() && context.definition.empty() &&
                       context.required_by.empty();
  if (const auto need = is_bare && !stall.behind ? further_need(stall, out.lack.condition) : std::nullopt) {
    context.next_need = describe_condition(system_, expressions_, *need);
    std::ranges::copy(mentions(*need), std::back_inserter(told.mentions));
  }
  context.destination = destination(into);
  return wait;
}

/// What a later step of the same way lacks, if that is one plain thing and the first step does not wait for
/// it.
std::optional<ExprId> Teller::further_need(const Stall& stall, ExprId first_need) {
  for (const Conjunct& later : stall.unmet_later) {
    const std::vector<VariableId> read = expressions_.variables_in({later.condition});
    if (read.size() != 1 || scene_.end.ever(later.condition) ||
        read == expressions_.variables_in({first_need}))
      continue;
    return later.condition;
  }
  return std::nullopt;
}

void Teller::add(const Link& into, const Link& out, std::vector<ClaimedWait>& waits) {
  add_order(into, out, waits);
  waits.push_back(wait(into, out));
}

void Teller::add_order(const Link& into, const Link& out, std::vector<ClaimedWait>& waits) {
  const std::optional<StepId> behind = into.stall->behind;
  if (!behind) return;
  ClaimedWait order{
      {refer_to(system_, *behind)}, *behind, out.lack.condition, !scene_.end.ever(out.lack.condition)};
  const bool is_restart = system_.steps[into.stall->step].process != system_.steps[*behind].process;
  order.told.kind = is_restart ? Wait::Kind::Condition : Wait::Kind::Order;
  order.told.waits_for = system_.steps[into.stall->step].name;
  if (is_restart) order.told.context.restarts = process_of(*behind).name;
  order.told.runs_in_vain = is_ever_enabled(*behind);
  order.told.condition_location = order.told.location;
  waits.push_back(std::move(order));
}

DeadEnd Teller::dead_end(const Link* waiter, const Link& link) {
  const ExprId lacking = link.lack.condition;
  if (link.stall) {
    return {condition(link), fmt::format("though {} can run, it is never true when it is needed",
                                         system_.steps[link.stall->step].name)};
  }
  if (graph_.nodes[link.to].kind == WaitGraph::Node::Kind::Missed)
    return {condition(link), "that is true only at other times"};
  if (expressions_.constant_value(lacking)) {
    return {waiter != nullptr ? written(link.requirement.span) : "false",
            "with these options that is never true"};
  }
  const std::vector<VariableId> variables = expressions_.variables_in({lacking});
  if (is_wake_up(scene_, lacking)) {
    return {system_.processes[system_.variables[variables[0]].process.value()].name + " to be woken",
            "nothing that it watches changes any more"};
  }
  if (variables.size() == 1 && system_.variables[variables[0]].role == Variable::Role::Position) {
    const Process& declared = system_.processes[system_.variables[variables[0]].process.value()];
    const bool has_finished = declared.done && values_of(declared.position) == std::set{*declared.done};
    const bool is_own = waiter != nullptr && waiter->stall->kind == Stall::Kind::Unreachable;
    return {is_own ? declared.name + " to get to it" : condition(link),
            declared.name + (has_finished ? " has finished" : " can never get there from where it is")};
  }
  std::string reason = was_true_at_start(lacking) ? "nothing can bring it back" : "nothing can make it true";
  if (variables.size() == 1 && expressions_[lacking].op != Op::Not) reason += stuck_value(variables[0]);
  reason += outside_help(lacking, variables);
  if (const auto lost = lost_at(link)) reason += ". It was true until " + step_number(*lost);
  return {condition(link), reason};
}

const Process& Teller::process_of(StepId step) const {
  return system_.processes[*system_.steps[step].process];
}

/// Constants have folded the condition away, so only its source can say what it was.
std::string Teller::written(Span span) const {
  return syntax::one_line(*system_.sources, span);
}

std::string Teller::outside_help(ExprId lacking, const std::vector<VariableId>& variables) {
  std::vector<std::string> outsiders;
  for (const VariableId variable : variables) {
    for (const StepId id : scene_.writes.writers(variable)) {
      const Step& step = system_.steps[id];
      if (step.is_own() || std::ranges::count(outsiders, step.name) > 0) continue;
      if (scene_.end.ever(Substitution(expressions_, scene_.writes.outcome(id))(lacking)))
        outsiders.push_back(step.name);
    }
  }
  return outsiders.empty() ? "" : fmt::format(", short of a fault or remedy ({})", listed(outsiders, 3));
}

bool Teller::is_ever_enabled(StepId step) {
  std::vector<ExprId> conditions;
  for (const Conjunct& conjunct : system_.steps[step].guard) conditions.push_back(conjunct.condition);
  return scene_.end.ever(expressions_.all(conditions));
}

bool Teller::was_true_at_start(ExprId condition) const {
  State start;
  for (const Variable& variable : system_.variables) start.add(variable.initial.front());
  return try_evaluate(expressions_, condition, start) == 1;
}

const std::set<Value>& Teller::values_of(VariableId variable) {
  return scene_.end.values(scene_.writes.read(variable));
}

std::string Teller::stuck_value(VariableId variable) {
  const Variable& declared = system_.variables[variable];
  if (values_of(variable).size() != 1 || declared.range.high - declared.range.low < 2) return "";
  return " from " + describe_value(system_, variable, *values_of(variable).begin());
}

std::vector<std::string> Teller::lock_holders(ExprId lacking) {
  const std::vector<VariableId> variables = expressions_.variables_in({lacking});
  if (variables.size() != 1 || system_.variables[variables[0]].role != Variable::Role::Lock) return {};
  std::vector<std::string> holders;
  for (const Value value : values_of(variables[0])) {
    if (value != 0) holders.push_back(describe_value(system_, variables[0], value));
  }
  return holders;
}

}  // namespace unwedge
