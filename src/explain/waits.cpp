#include "explain/waits.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "explain/narrate.h"
#include "explain/wait_route.h"
#include "language/lexer.h"
#include "report/phrases.h"
#include "system/describe.h"

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using Link = WaitGraph::Link;

/// Puts the links of a wait graph into words.
class Teller {
 public:
  Teller(const Scene& scene, const WaitGraph& graph)
      : scene_(scene), system_(scene.system), expressions_(scene.writes.expressions()), graph_(graph) {}

  std::string condition(const Link& link) const {
    return describe_condition(system_, expressions_, link.lack.condition);
  }

  /// The wait of the step between two links.
  ClaimedWait wait(const Link& into, const Link& out) {
    const Stall& stall = *into.stall;
    ClaimedWait wait{{refer_to(system_, stall.step)},
                     stall.step,
                     out.lack.condition,
                     !scene_.end.ever(out.lack.condition)};
    report::Wait& told = wait.told;
    told.kind = wait.throughout ? report::Wait::Kind::Condition : report::Wait::Kind::Timing;
    told.waits_for = condition(out);
    if (stall.kind == Stall::Kind::Unreachable)
      told.waits_for = process_of(stall.step).name + " to get to it";
    if (expressions_.constant_value(out.lack.condition)) told.waits_for = written(out.span);
    told.runs_in_vain = is_ever_enabled(stall.step);
    told.detail = lock_holder(out.lack.condition);
    if (told.detail.empty() && out.lack.definition)
      told.detail =
          (out.lack.definition_wanted ? "for " : "for !") + system_.definitions[*out.lack.definition].name;
    told.condition_location = system_.sources->locate(out.span);
    if (expressions_.constant_value(out.lack.condition))
      told.detail = fmt::format("at {}:{}", told.condition_location.file, told.condition_location.line);
    for (const StepId step : stall.then) {
      const std::string& name = system_.steps[step].name;
      if (!is_ever_enabled(step) && std::ranges::count(told.then, name) == 0) told.then.push_back(name);
    }
    if (told.detail.empty() && !stall.behind) told.detail = further_need(stall, out.lack.condition);
    return wait;
  }

  /// What a later step of the same way lacks, if that is one plain thing and the first step does not wait for
  /// it.
  std::string further_need(const Stall& stall, ExprId first_need) {
    for (const Conjunct& later : stall.unmet_later) {
      const std::vector<VariableId> read = expressions_.variables_in({later.condition});
      if (read.size() != 1 || scene_.end.ever(later.condition) ||
          read == expressions_.variables_in({first_need}))
        continue;
      return "and after that for " + describe_condition(system_, expressions_, later.condition);
    }
    return "";
  }

  /// Adds the wait of the step between two links, after that of the later step that is really wanted, if any.
  void add(const Link& into, const Link& out, std::vector<ClaimedWait>& waits) {
    add_order(into, out, waits);
    waits.push_back(wait(into, out));
  }

  void add_order(const Link& into, const Link& out, std::vector<ClaimedWait>& waits) {
    const std::optional<StepId> behind = into.stall->behind;
    if (!behind) return;
    ClaimedWait order{
        {refer_to(system_, *behind)}, *behind, out.lack.condition, !scene_.end.ever(out.lack.condition)};
    const bool is_restart = system_.steps[into.stall->step].process != system_.steps[*behind].process;
    order.told.kind = is_restart ? report::Wait::Kind::Condition : report::Wait::Kind::Order;
    order.told.waits_for = system_.steps[into.stall->step].name;
    if (is_restart) order.told.detail = "to restart " + process_of(*behind).name;
    order.told.runs_in_vain = is_ever_enabled(*behind);
    order.told.condition_location = order.told.location;
    waits.push_back(std::move(order));
  }

  /// `waiter` is the link into the step that `link` leaves, if it does not leave the property.
  report::DeadEnd dead_end(const Link* waiter, const Link& link) {
    const ExprId lacking = link.lack.condition;
    if (link.stall) {
      return {condition(link), fmt::format("though {} can run, it is never true when it is needed",
                                           system_.steps[link.stall->step].name)};
    }
    if (graph_.nodes[link.to].kind == Node::Kind::Missed)
      return {condition(link), "that is true only at other times"};
    if (expressions_.constant_value(lacking)) {
      return {waiter != nullptr ? written(link.span) : "false", "with these options that is never true"};
    }
    const std::vector<VariableId> variables = expressions_.variables_in({lacking});
    if (is_wake_up(scene_, lacking)) {
      return {system_.processes[owner_of(system_, variables[0]).value()].name + " to be woken",
              "nothing that it watches changes any more"};
    }
    if (variables.size() == 1 && system_.variables[variables[0]].role == Variable::Role::Position) {
      const Process& declared = system_.processes[owner_of(system_, variables[0]).value()];
      const bool has_finished = declared.done && values_of(declared.position) == std::set{*declared.done};
      const bool is_own = waiter != nullptr && waiter->stall->kind == Stall::Kind::Unreachable;
      return {is_own ? declared.name + " to get to it" : condition(link),
              declared.name + (has_finished ? " has finished" : " can never get there from where it is")};
    }
    std::string reason =
        was_true_at_start(lacking) ? "nothing can bring it back" : "nothing can make it true";
    if (variables.size() == 1 && expressions_[lacking].op != Op::Not) reason += stuck_value(variables[0]);
    return {condition(link), reason + outside_help(lacking, variables)};
  }

 private:
  const Process& process_of(StepId step) const { return system_.processes[*system_.steps[step].process]; }

  /// Constants have folded the condition away, so only its source can say what it was.
  std::string written(Span span) const { return syntax::one_line(*system_.sources, span); }

  std::string outside_help(ExprId lacking, const std::vector<VariableId>& variables) {
    std::vector<std::string> outsiders;
    for (const VariableId variable : variables) {
      for (const StepId id : scene_.writes.writers(variable)) {
        const Step& step = system_.steps[id];
        if (step.is_own() || std::ranges::count(outsiders, step.name) > 0) continue;
        if (scene_.end.ever(Substitution(expressions_, scene_.writes.outcome(id))(lacking)))
          outsiders.push_back(step.name);
      }
    }
    return outsiders.empty() ? ""
                             : fmt::format(", short of a fault or remedy ({})", report::listed(outsiders, 3));
  }

  bool is_ever_enabled(StepId step) {
    std::vector<ExprId> conditions;
    for (const Conjunct& conjunct : system_.steps[step].guard) conditions.push_back(conjunct.condition);
    return scene_.end.ever(expressions_.all(conditions));
  }

  bool was_true_at_start(ExprId condition) const {
    State start;
    for (const Variable& variable : system_.variables) start.add(variable.initial.front());
    return try_evaluate(expressions_, condition, start) == 1;
  }

  const std::set<Value>& values_of(VariableId variable) {
    return scene_.end.values(scene_.writes.read(variable));
  }

  std::string stuck_value(VariableId variable) {
    const Variable& declared = system_.variables[variable];
    if (values_of(variable).size() != 1 || declared.range.high - declared.range.low < 2) return "";
    return " from " + describe_value(system_, variable, *values_of(variable).begin());
  }

  std::string lock_holder(ExprId lacking) {
    const std::vector<VariableId> variables = expressions_.variables_in({lacking});
    if (variables.size() != 1 || system_.variables[variables[0]].role != Variable::Role::Lock) return "";
    std::vector<std::string> holders;
    for (const Value value : values_of(variables[0])) {
      if (value != 0) holders.push_back(describe_value(system_, variables[0], value));
    }
    return holders.empty() ? "" : "held by " + report::listed(holders);
  }

  Scene scene_;
  const System& system_;
  Expressions& expressions_;
  const WaitGraph& graph_;
};

void tell_cycle(Teller& teller, const WaitRoute& route, Waits& waits) {
  const Link& entry = *route.lead_in.back();
  const Link& closing = *route.cycle.back();
  const Link& first = *route.cycle.front();
  // If the same step is wanted on the way in and on the way round, the cycle begins with it.
  const bool enters_alike = entry.stall->behind == closing.stall->behind;
  teller.add_order(entry, first, enters_alike ? waits.cycle : waits.lead_in);
  waits.cycle.push_back(teller.wait(closing, first));
  for (const std::string& name : teller.wait(entry, first).told.then) {
    std::vector<std::string>& then = waits.cycle.back().told.then;
    if (std::ranges::count(then, name) == 0) then.push_back(name);
  }
  for (std::size_t at = 1; at < route.cycle.size(); ++at)
    teller.add(*route.cycle[at - 1], *route.cycle[at], waits.cycle);
  if (!enters_alike) teller.add_order(closing, first, waits.cycle);
}

void tell_the_rest(Teller& teller, const WaitGraph& graph, Waits& waits) {
  std::set<std::string> shown;
  for (const auto* list : {&waits.lead_in, &waits.cycle}) {
    for (const ClaimedWait& wait : *list) shown.insert(wait.told.name);
  }
  for (const Node& node : graph.nodes) {
    for (const Link& link : node.links) {
      if (graph.nodes[link.to].kind != Node::Kind::Step) continue;
      std::vector<ClaimedWait> found;
      teller.add(link, graph.nodes[link.to].links.front(), found);
      for (ClaimedWait& wait : found) {
        if (!wait.told.runs_in_vain && shown.insert(wait.told.name).second)
          waits.also_blocked.push_back(std::move(wait));
      }
    }
  }
}

}  // namespace

std::string Waits::cause() const {
  std::set<std::string> parts;
  for (const ClaimedWait& wait : cycle) parts.insert(without_indexes(wait.told.name));
  if (dead_end) {
    parts.insert(without_indexes(dead_end->condition));
    if (!lead_in.empty()) parts.insert(without_indexes(lead_in.back().told.name));
  }
  return report::listed({parts.begin(), parts.end()});
}

Waits explain_waits(const StateSpace& space, std::span<const StateId> end, Writes& writes,
                    PropertyId property) {
  Region region(space, end, writes.expressions());
  Lacks lacks(space.system, writes, region);
  const Scene scene{space.system, writes, region, lacks};
  const WaitGraph graph = build_wait_graph(scene, space.system.properties[property].condition);
  const WaitRoute route = choose_route(graph);
  Teller teller(scene, graph);

  Waits waits;
  const std::vector<const Link*>& lead_in = route.lead_in;
  std::vector<std::string> unmet{teller.condition(*lead_in.front())};
  for (const Link& part : graph.nodes.begin()->links) {
    if (&part != lead_in.front()) unmet.push_back(teller.condition(part));
  }
  // The graph does not hold every false part of a large property, so there is no count to give.
  const bool has_more = unmet.size() > 3;
  if (has_more) unmet.resize(3);
  waits.unmet = report::listed(unmet) + (has_more ? " and more" : "");
  for (std::size_t at = 1; at < lead_in.size(); ++at)
    teller.add(*lead_in[at - 1], *lead_in[at], waits.lead_in);
  if (route.cycle.empty()) {
    waits.dead_end =
        teller.dead_end(lead_in.size() > 1 ? lead_in[lead_in.size() - 2] : nullptr, *lead_in.back());
  } else {
    tell_cycle(teller, route, waits);
  }
  tell_the_rest(teller, graph, waits);
  return waits;
}

}  // namespace unwedge
