#include "explain/waits.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "explain/narrate.h"
#include "explain/wait_route.h"
#include "report/phrases.h"
#include "system/describe.h"

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using Link = WaitGraph::Link;
using Links = std::span<const Link* const>;

/// Puts routes through a wait graph into words.
class Teller {
 public:
  Teller(const StateSpace& space, std::span<const StateId> end, Writes& writes, const WaitGraph& graph)
      : system_(space.system),
        writes_(writes),
        expressions_(writes.expressions()),
        graph_(graph),
        end_(space, end, expressions_) {}

  std::string condition(const Node& node) const {
    return describe_condition(system_, expressions_, node.condition);
  }

  /// One wait for each attempt that a link leads into, bar the last link. A process's `if` is told as a
  /// wait of the step behind it.
  std::vector<ClaimedWait> waits(Links links) {
    std::vector<ClaimedWait> waits;
    for (std::size_t at = 0; at + 1 < links.size(); ++at) {
      const Node& attempt = graph_.nodes[links[at]->to];
      if (attempt.kind != Node::Kind::Attempt) continue;
      if (attempt.is_test && !waits.empty() && waits.back().told.kind == report::Wait::Kind::Order) {
        describe_blocker(links.subspan(at + 1), waits.back());
        continue;
      }
      ClaimedWait wait{{refer_to(system_, attempt.step)}, attempt.step};
      if (waits.empty() || waits.back().told.kind != report::Wait::Kind::Order) {
        for (const StepId step : links[at]->then) {
          if (system_.steps[step].kind != Step::Kind::Branch)
            wait.told.then.push_back(system_.steps[step].name);
        }
      }
      wait.told.runs_in_vain = is_ever_enabled(attempt.step);
      describe_blocker(links.subspan(at + 1), wait);
      waits.push_back(std::move(wait));
    }
    return waits;
  }

  /// The wait of an attempt, by its first blocker.
  ClaimedWait first_wait(const Link& into_attempt) {
    std::vector<const Link*> links{&into_attempt};
    for (std::size_t attempts = 0; attempts < 3 && !graph_.nodes[links.back()->to].links.empty();) {
      const Node& node = graph_.nodes[links.back()->to];
      if (node.kind == Node::Kind::Attempt) ++attempts;
      links.push_back(&node.links.front());
    }
    return waits(links).front();
  }

  report::DeadEnd dead_end(const Node& need) {
    if (need.is_position) return {position_text(need), "the process can never get there again"};
    if (expressions_.constant_value(need.condition))
      return {"a condition that the options make false", "that cannot change"};
    if (!need.unblocked.empty()) {
      return {condition(need), fmt::format("though {} can run, it is never true when it is needed",
                                           system_.steps[need.unblocked.front()].name)};
    }
    const std::vector<VariableId> variables = expressions_.variables_in({need.condition});
    std::string reason =
        was_true_at_start(need.condition) ? "nothing can bring it back" : "nothing can make it true";
    if (variables.size() == 1) reason += stuck_value(variables[0]);
    std::vector<std::string> outsiders;
    for (const VariableId variable : variables) {
      for (const Write& write : writes_.to(variable)) {
        const Step& step = system_.steps[write.step];
        if (step.is_own() || std::ranges::count(outsiders, step.name) > 0) continue;
        if (end_.ever(writes_.substitute(need.condition, {{variable, write.value}})))
          outsiders.push_back(step.name);
      }
    }
    if (!outsiders.empty())
      reason += fmt::format(", short of a fault or remedy ({})", report::listed(outsiders, 3));
    return {condition(need), reason};
  }

 private:
  bool is_ever_enabled(StepId step) {
    std::vector<ExprId> conditions;
    for (const Conjunct& conjunct : system_.steps[step].guard) conditions.push_back(conjunct.condition);
    return end_.ever(expressions_.all(conditions));
  }

  const Variable& only_variable(const Node& need) const {
    return system_.variables[expressions_.variables_in({need.condition}).front()];
  }

  std::string position_text(const Node& need) const { return only_variable(need).name + " to get to it"; }

  bool was_true_at_start(ExprId condition) const {
    State start;
    for (const Variable& variable : system_.variables) start.add(variable.initial.front());
    return try_evaluate(expressions_, condition, start) == 1;
  }

  const std::set<Value>& values_of(VariableId variable) {
    return end_.values(expressions_.variable(variable, system_.variables[variable].range));
  }

  std::string stuck_value(VariableId variable) {
    const Variable& declared = system_.variables[variable];
    if (values_of(variable).size() != 1 || declared.range.high - declared.range.low < 2) return "";
    return " from " + describe_value(system_, variable, *values_of(variable).begin());
  }

  std::string lock_holder(const Node& need) {
    const std::vector<VariableId> variables = expressions_.variables_in({need.condition});
    if (variables.size() != 1 || system_.variables[variables[0]].role != Variable::Role::Lock) return "";
    std::vector<std::string> holders;
    for (const Value value : values_of(variables[0])) {
      if (value != 0) holders.push_back(describe_value(system_, variables[0], value));
    }
    return holders.empty() ? "" : "held by " + report::listed(holders);
  }

  /// Describes the need that the links out of an attempt come to first.
  void describe_blocker(Links links, ClaimedWait& wait) {
    std::optional<DefinitionId> definition;
    std::size_t at = 0;
    for (;; ++at) {
      if (!definition) definition = links[at]->definition;
      if (graph_.nodes[links[at]->to].kind == Node::Kind::Need || at + 1 == links.size()) break;
    }
    const Node& need = graph_.nodes[links[at]->to];
    wait.condition = need.condition;
    wait.throughout = need.throughout;
    report::Wait& told = wait.told;
    told.condition_location = system_.sources->locate(links.front()->span);
    told.kind = need.throughout ? report::Wait::Kind::Condition : report::Wait::Kind::Timing;
    told.waits_for = condition(need);
    told.detail = lock_holder(need);
    if (told.detail.empty() && definition) told.detail = "for " + system_.definitions[*definition].name;

    const auto process = system_.steps[wait.step].process;
    if (!need.is_position || !process ||
        &only_variable(need) != &system_.variables[system_.processes[*process].position]) {
      return;
    }
    if (at + 1 == links.size()) {
      told.waits_for = position_text(need);
      return;
    }
    told.kind = report::Wait::Kind::Order;
    told.waits_for = system_.steps[graph_.nodes[links[at + 1]->to].step].name;
  }

  const System& system_;
  Writes& writes_;
  Expressions& expressions_;
  const WaitGraph& graph_;
  Region end_;
};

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
  const WaitGraph graph = build_wait_graph(space, end, writes, space.system.properties[property].condition);
  const WaitRoute route = choose_route(graph);
  Teller teller(space, end, writes, graph);

  Waits waits;
  const auto is_need = [&](const Link* link) { return graph.nodes[link->to].kind == Node::Kind::Need; };
  waits.unmet = teller.condition(graph.nodes[(*std::ranges::find_if(route.lead_in, is_need))->to]);
  waits.lead_in = teller.waits(route.lead_in);
  if (route.cycle.empty()) {
    waits.dead_end = teller.dead_end(graph.nodes[route.lead_in.back()->to]);
  } else {
    std::vector<const Link*> round{route.cycle.back()};
    round.insert(round.end(), route.cycle.begin(), route.cycle.end());
    waits.cycle = teller.waits(round);
  }

  std::set<std::string> shown;
  for (const auto* list : {&waits.lead_in, &waits.cycle}) {
    for (const ClaimedWait& wait : *list) shown.insert(wait.told.name);
  }
  for (const Node& node : graph.nodes) {
    for (const Link& link : node.links) {
      const Node& target = graph.nodes[link.to];
      if (target.kind == Node::Kind::Attempt && !target.is_test &&
          shown.insert(space.system.steps[target.step].name).second) {
        ClaimedWait wait = teller.first_wait(link);
        if (!wait.told.runs_in_vain) waits.also_blocked.push_back(std::move(wait));
      }
    }
  }
  return waits;
}

}  // namespace unwedge
