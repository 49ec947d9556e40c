#include "explain/wait_graph.h"

#include <algorithm>
#include <deque>

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using NodeId = WaitGraph::NodeId;
using Link = WaitGraph::Link;

constexpr int kStepCost = 10;
/// For what a step will wait for once its process gets there, beside what holds the process up now.
constexpr int kLaterCost = 100;

class Builder {
 public:
  Builder(const StateSpace& space, std::span<const StateId> end, Writes& writes)
      : space_(space), system_(space.system), writes_(writes), expressions_(writes.expressions()) {
    regions_.emplace_back(space, end, expressions_);
  }

  WaitGraph build(ExprId property) {
    graph_.root = split(property, whole());
    while (!unexplained_.empty()) {
      const auto [need, region] = unexplained_.front();
      unexplained_.pop_front();
      add_attempts(need, *region);
    }
    return std::move(graph_);
  }

 private:
  Region& whole() { return regions_.front(); }

  /// The part of the end in which the condition holds, which must not be empty.
  Region& within(ExprId condition) {
    const auto [entry, is_new] = narrowed_.try_emplace(condition);
    if (is_new) {
      entry->second =
          &regions_.emplace_back(space_, state_lists_.emplace_back(whole().where(condition)), expressions_);
    }
    return *entry->second;
  }

  ExprId with_truth(ExprId expr, bool wanted) { return wanted ? expr : expressions_.negation(expr); }

  /// The parts of a count that would have to change for a comparison with a constant to change.
  std::vector<ExprId> count_parts(const Expr& comparison, bool wanted, Region& region) {
    const bool on_left = expressions_.constant_value(comparison.operands[1]).has_value();
    const auto bound = expressions_.constant_value(comparison.operands[on_left ? 1 : 0]);
    ExprId counted = comparison.operands[on_left ? 0 : 1];
    while (expressions_[counted].op == Op::Named) counted = expressions_[counted].operands[0];
    if (!bound || expressions_[counted].op != Op::Count || region.values(counted).empty()) return {};
    bool more = on_left != wanted;
    if (comparison.op == Op::Equal) more = wanted ? *region.values(counted).begin() < *bound : *bound == 0;
    std::vector<ExprId> parts = expressions_[counted].operands;
    for (ExprId& part : parts) part = with_truth(part, more);
    return parts;
  }

  /// The parts of a condition, and whether all are needed.
  std::pair<std::vector<ExprId>, bool> parts_of(const Expr& expr, bool wanted, Region& region) {
    if (expr.op == Op::And || expr.op == Op::Or) {
      std::vector<ExprId> parts = expr.operands;
      for (ExprId& part : parts) part = with_truth(part, wanted);
      return {parts, (expr.op == Op::And) == wanted};
    }
    if (expr.op == Op::Equal || expr.op == Op::Less || expr.op == Op::LessEqual) {
      if (auto parts = count_parts(expr, wanted, region); !parts.empty()) return {parts, false};
    }
    return {};
  }

  /// The condition with each `?:` and index at its top replaced by the choice that the region always makes.
  ExprId settled(ExprId id, Region& region) {
    const Expr expr = expressions_[id];
    if (expr.op == Op::Equal && expressions_.constant_value(expr.operands[1])) {
      const ExprId left = settled(expr.operands[0], region);
      return expressions_.constant_value(left) ? id : expressions_.binary(Op::Equal, left, expr.operands[1]);
    }
    if (expr.op == Op::Named && expressions_[id].range != Range{0, 1})
      return settled(expr.operands[0], region);
    if ((expr.op != Op::IfElse && expr.op != Op::Select) || region.values(expr.operands[0]).size() != 1)
      return id;
    const Value choice = *region.values(expr.operands[0]).begin();
    const Value index = expr.op == Op::IfElse ? 2 - choice : choice + 1;
    if (index < 1 || index >= std::ssize(expr.operands)) return id;
    if (!expressions_.constant_value(expr.operands[index])) return settled(expr.operands[index], region);
    return id;
  }

  /// A node for a condition that is never true in the region.
  Link split(ExprId condition, Region& region) {
    bool wanted = true;
    std::optional<DefinitionId> definition;
    ExprId core = settled(condition, region);
    while (expressions_[core].op == Op::Not || expressions_[core].op == Op::Named) {
      if (expressions_[core].op == Op::Not) wanted = !wanted;
      if (expressions_[core].op == Op::Named && !definition) definition = expressions_[core].definition();
      core = settled(expressions_[core].operands[0], region);
    }
    const ExprId plain = with_truth(core, wanted);
    if (&region != &whole() && !whole().ever(plain)) {
      return {.to = split(plain, whole()).to, .definition = definition};
    }
    const auto [entry, is_new] = by_condition_.try_emplace({plain, &region});
    if (is_new) entry->second = add_condition(plain, core, wanted, region);
    return {.to = entry->second, .definition = definition};
  }

  NodeId add_condition(ExprId plain, ExprId core, bool wanted, Region& region) {
    const std::vector<VariableId> variables = expressions_.variables_in({plain});
    if (variables.size() > 1) {
      auto [parts, needs_all] = parts_of(Expr(expressions_[core]), wanted, region);
      std::erase_if(parts, [&](ExprId part) { return region.ever(part); });
      Node node{needs_all ? Node::Kind::AllOf : Node::Kind::AnyOf, plain};
      for (const ExprId part : parts) node.links.push_back(split(part, region));
      if (!parts.empty()) return graph_.nodes.add(std::move(node));
    }
    const bool is_position =
        variables.size() == 1 && system_.variables[variables[0]].role == Variable::Role::Position;
    const NodeId need = graph_.nodes.add({Node::Kind::Need, plain, &region == &whole(), is_position});
    unexplained_.emplace_back(need, &region);
    return need;
  }

  /// What keeps the requirements from ever holding together.
  std::vector<Link> blockers(const std::vector<Conjunct>& requirements) {
    std::vector<Link> links;
    int cost = 0;
    for (const Conjunct& requirement : requirements) {
      if (whole().ever(requirement.condition)) continue;
      links.push_back(split(requirement.condition, whole()));
      links.back().span = requirement.span;
      links.back().cost = cost;
      if (requirement.origin == Conjunct::Origin::Position) cost = kLaterCost;
    }
    if (!links.empty()) return links;

    // Each holds at some time, so find the first that never holds together with those before it.
    std::vector<ExprId> earlier;
    for (const Conjunct& requirement : requirements) {
      Region& region = earlier.empty() ? whole() : within(expressions_.all(earlier));
      if (!region.ever(requirement.condition)) {
        Link link = split(requirement.condition, region);
        link.span = requirement.span;
        return {link};
      }
      earlier.push_back(requirement.condition);
    }
    return {};
  }

  void add_attempts(NodeId need, Region& region) {
    const ExprId condition = graph_.nodes[need].condition;
    for (Helper& helper : find_helpers(system_, writes_, region, condition)) {
      const StepId step = helper.write->step;
      // A process is stuck where it is, whatever would block it further on.
      if (graph_.nodes[need].is_position && !helper.starts_here) continue;
      if (graph_.nodes[need].is_position && system_.steps[step].process &&
          system_.processes[*system_.steps[step].process].position == helper.write->variable) {
        helper.requirements.insert(helper.requirements.begin(), system_.steps[step].guard.front());
      }
      std::vector<Link> links = blockers(helper.requirements);
      if (links.empty()) {
        if (helper.starts_here) graph_.nodes[need].unblocked.push_back(step);
        continue;
      }
      std::vector<NodeId> targets;
      targets.reserve(links.size());
      for (const Link& link : links) targets.push_back(link.to);
      const bool is_test = system_.steps[step].kind == Step::Kind::Branch;
      const auto [entry, is_new] = by_step_.try_emplace({step, targets});
      if (is_new) {
        entry->second = graph_.nodes.add(
            {.kind = Node::Kind::Attempt, .step = step, .is_test = is_test, .links = std::move(links)});
      }
      // The last move towards a value is the one that no other way can avoid.
      const bool is_detour = !graph_.nodes[need].is_position && !helper.then.empty();
      graph_.nodes[need].links.push_back({.to = entry->second,
                                          .cost = (is_test ? 0 : kStepCost) + (is_detour ? 1 : 0),
                                          .then = helper.then});
    }
  }

  const StateSpace& space_;
  const System& system_;
  Writes& writes_;
  Expressions& expressions_;
  WaitGraph graph_;
  std::deque<std::vector<StateId>> state_lists_;
  std::deque<Region> regions_;
  std::map<ExprId, Region*> narrowed_;
  std::map<std::pair<ExprId, Region*>, NodeId> by_condition_;
  std::map<std::pair<StepId, std::vector<NodeId>>, NodeId> by_step_;
  std::deque<std::pair<NodeId, Region*>> unexplained_;
};

}  // namespace

WaitGraph build_wait_graph(const StateSpace& space, std::span<const StateId> end, Writes& writes,
                           ExprId property) {
  return Builder(space, end, writes).build(property);
}

}  // namespace unwedge
