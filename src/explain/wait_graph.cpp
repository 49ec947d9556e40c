#include "explain/wait_graph.h"

#include <algorithm>
#include <deque>

#include "explain/enabling_steps.h"
#include "explain/tuning.h"

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using NodeId = WaitGraph::NodeId;
using Link = WaitGraph::Link;

class Builder {
 public:
  explicit Builder(const ExplainContext& context) : context_(context), enabling_(context) {}

  WaitGraph build(ExprId property) {
    const NodeId root = graph_.nodes.add({});
    add_links(root, std::nullopt, {{Conjunct::Origin::When, property}});
    for (; !unexplained_.empty(); unexplained_.pop_front()) {
      const auto& [node, blocked] = unexplained_.front();
      if (blocked.kind == BlockedPlan::Kind::Blocked) {
        add_links(node, blocked.step, blocked.unmet);
        continue;
      }
      const Conjunct& unmet = blocked.unmet.front();
      if (blocked.kind == BlockedPlan::Kind::Untimely) {
        const std::optional<BlockedPlan>& helper = enabling_.find(unmet.condition, blocked.step);
        if (helper && helper->kind == BlockedPlan::Kind::Blocked && helper->price < price::kDormant) {
          add_link(node, {unmet.condition, std::nullopt, price::kLost}, unmet, helper);
          continue;
        }
      }
      const NodeId last = graph_.nodes.add(
          {blocked.kind == BlockedPlan::Kind::Untimely ? Node::Kind::Missed : Node::Kind::DeadEnd});
      graph_.nodes[node].links.push_back({{unmet.condition}, unmet, std::nullopt, last});
    }
    return std::move(graph_);
  }

 private:
  void add_links(NodeId from, std::optional<StepId> waiter, std::vector<Conjunct> unmet) {
    // Nothing else matters to a step that constants disable.
    const auto disabled = std::ranges::find_if(unmet, [&](const Conjunct& requirement) {
      return context_.writes.expressions().constant_value(requirement.condition).has_value();
    });
    if (disabled != unmet.end()) unmet = {*disabled};

    std::size_t priced = 0;
    const UnmetConditions::Pricing way_there = [&](ExprId condition) {
      // A fleet-wide condition has a part for each element, and each element has such a condition.
      if (++priced > (waiter ? explain_limits::kMostPricedOfStep : explain_limits::kMostPricedOfProperty))
        return price::kDormant;
      const std::optional<BlockedPlan>& blocked = enabling_.find(condition, waiter);
      // A step does not wait for its own effect while there is another way to free it.
      const bool is_own_effect =
          waiter &&
          std::ranges::any_of(context_.writes.expressions().variables_in({condition}),
                              [&](VariableId id) { return context_.writes.outcome(*waiter).contains(id); });
      return (blocked ? blocked->price : price::kDormant) + (is_own_effect ? 2 * price::kDormant : 0);
    };
    std::set<ExprId> listed;
    for (const Conjunct& requirement : unmet) {
      for (const UnmetCondition& need : context_.unmet_conditions.of(requirement.condition, way_there)) {
        if (listed.size() ==
            (waiter ? explain_limits::kMostPartsOfStep : explain_limits::kMostPartsOfProperty))
          return;
        if (!listed.insert(need.condition).second) continue;
        add_link(from, need, requirement, enabling_.find(need.condition, waiter));
      }
    }
  }

  void add_link(NodeId from, const UnmetCondition& need, const Conjunct& requirement,
                std::optional<BlockedPlan> blocked) {
    const NodeId to = node_of(blocked);
    if (blocked) add_later_helpers(*blocked);
    const bool is_poised = !blocked || !context_.system.steps[blocked->step].process ||
                           context_.end.ever(context_.system.steps[blocked->step].guard.front().condition);
    graph_.nodes[from].links.push_back({need, requirement, std::move(blocked), to, is_poised});
  }

  /// What the rest of a way waits for would have to follow too.
  void add_later_helpers(BlockedPlan& blocked) {
    for (const Conjunct& requirement : blocked.unmet_later) {
      for (const UnmetCondition& need : context_.unmet_conditions.of(requirement.condition) |
                                            std::views::take(explain_limits::kMostPartsOfStep)) {
        const std::optional<BlockedPlan>& helper = enabling_.find(need.condition, blocked.step);
        if (helper && helper->kind == BlockedPlan::Kind::Blocked && helper->step != blocked.step)
          blocked.then.push_back(helper->step);
      }
    }
  }

  NodeId node_of(const std::optional<BlockedPlan>& blocked) {
    if (!blocked) return graph_.nodes.add({Node::Kind::DeadEnd});
    if (blocked->kind == BlockedPlan::Kind::InVain) return graph_.nodes.add({Node::Kind::Missed});
    const auto [entry, is_new] = by_step_.try_emplace({blocked->step, blocked->kind});
    if (is_new) {
      entry->second = graph_.nodes.add({Node::Kind::Step, blocked->step});
      unexplained_.emplace_back(entry->second, *blocked);
    }
    return entry->second;
  }

  ExplainContext context_;
  EnablingSteps enabling_;
  WaitGraph graph_;
  std::map<std::pair<StepId, BlockedPlan::Kind>, NodeId> by_step_;
  std::deque<std::pair<NodeId, BlockedPlan>> unexplained_;
};

/// Corrects the prices by what the graph has shown. Returns whether any changed.
bool learn_from(const WaitGraph& graph, const ExplainContext& context) {
  const Table<NodeId, bool> hopeless = find_hopeless(graph);
  bool has_changed = false;
  for (const Node& node : graph.nodes) {
    if (node.kind != Node::Kind::Step) continue;
    for (const Link& link : node.links) {
      if (link.blocked && context.attempts.contains(link.blocked->step)) continue;
      // A way that turns out to need its own first step is seldom the real one.
      const bool needs_itself = link.blocked && link.blocked->step == node.step;
      if (needs_itself || hopeless[link.to])
        has_changed = context.unmet_conditions.raise(link.need.condition,
                                                     needs_itself ? price::kDormant : price::kLost) ||
                      has_changed;
    }
  }
  return has_changed;
}

}  // namespace

Table<NodeId, bool> find_hopeless(const WaitGraph& graph) {
  Table<NodeId, bool> hopeless(graph.nodes.size());
  const auto leads_nowhere = [&](const Link& link) { return hopeless[link.to]; };
  for (bool changed = true; changed;) {
    changed = false;
    for (const NodeId id : graph.nodes.ids() | std::views::reverse) {
      const Node& node = graph.nodes[id];
      if (hopeless[id] ||
          (node.kind != Node::Kind::DeadEnd && std::ranges::none_of(node.links, leads_nowhere)))
        continue;
      hopeless[id] = true;
      changed = true;
    }
  }
  return hopeless;
}

WaitGraph build_wait_graph(const ExplainContext& context, ExprId property) {
  for (int round = 1;; ++round) {
    WaitGraph graph = Builder(context).build(property);
    if (round == explain_limits::kMostWaitGraphRounds || !learn_from(graph, context)) return graph;
  }
}

}  // namespace unwedge
