#include "explain/wait_graph.h"

#include <algorithm>
#include <deque>

#include "explain/helpers.h"
#include "explain/tuning.h"

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using NodeId = WaitGraph::NodeId;
using Link = WaitGraph::Link;

class Builder {
 public:
  explicit Builder(const Scene& scene) : scene_(scene), helpers_(scene) {}

  WaitGraph build(ExprId property) {
    const NodeId root = graph_.nodes.add({});
    add_links(root, std::nullopt, {{Conjunct::Origin::When, property}});
    for (; !unexplained_.empty(); unexplained_.pop_front()) {
      const auto& [node, stall] = unexplained_.front();
      if (stall.kind == Stall::Kind::Blocked) {
        add_links(node, stall.step, stall.unmet);
        continue;
      }
      const Conjunct& unmet = stall.unmet.front();
      if (stall.kind == Stall::Kind::Untimely) {
        const std::optional<Stall>& helper = helpers_.find(unmet.condition, stall.step);
        if (helper && helper->kind == Stall::Kind::Blocked && helper->price < price::kDormant) {
          add_link(node, {unmet.condition, std::nullopt, price::kLost}, unmet, helper);
          continue;
        }
      }
      const NodeId last =
          graph_.nodes.add({stall.kind == Stall::Kind::Untimely ? Node::Kind::Missed : Node::Kind::DeadEnd});
      graph_.nodes[node].links.push_back({{unmet.condition}, unmet, std::nullopt, last});
    }
    return std::move(graph_);
  }

 private:
  void add_links(NodeId from, std::optional<StepId> waiter, std::vector<Conjunct> unmet) {
    // Nothing else matters to a step that constants disable.
    const auto disabled = std::ranges::find_if(unmet, [&](const Conjunct& requirement) {
      return scene_.writes.expressions().constant_value(requirement.condition).has_value();
    });
    if (disabled != unmet.end()) unmet = {*disabled};

    std::size_t priced = 0;
    const Lacks::Pricing way_there = [&](ExprId condition) {
      // A fleet-wide condition has a part for each element, and each element has such a condition.
      if (++priced > (waiter ? explain_limits::kMostPricedOfStep : explain_limits::kMostPricedOfProperty))
        return price::kDormant;
      const std::optional<Stall>& stall = helpers_.find(condition, waiter);
      // A step does not wait for its own effect while there is another way to free it.
      const bool is_own_effect =
          waiter &&
          std::ranges::any_of(scene_.writes.expressions().variables_in({condition}),
                              [&](VariableId id) { return scene_.writes.outcome(*waiter).contains(id); });
      return (stall ? stall->price : price::kDormant) + (is_own_effect ? 2 * price::kDormant : 0);
    };
    std::set<ExprId> listed;
    for (const Conjunct& requirement : unmet) {
      for (const Lack& lack : scene_.lacks.of(requirement.condition, way_there)) {
        if (listed.size() ==
            (waiter ? explain_limits::kMostPartsOfStep : explain_limits::kMostPartsOfProperty))
          return;
        if (!listed.insert(lack.condition).second) continue;
        add_link(from, lack, requirement, helpers_.find(lack.condition, waiter));
      }
    }
  }

  void add_link(NodeId from, const Lack& lack, const Conjunct& requirement, std::optional<Stall> stall) {
    const NodeId to = node_of(stall);
    if (stall) add_later_helpers(*stall);
    const bool is_poised = !stall || !scene_.system.steps[stall->step].process ||
                           scene_.end.ever(scene_.system.steps[stall->step].guard.front().condition);
    graph_.nodes[from].links.push_back({lack, requirement, std::move(stall), to, is_poised});
  }

  /// What the rest of a way waits for would have to follow too.
  void add_later_helpers(Stall& stall) {
    for (const Conjunct& requirement : stall.unmet_later) {
      for (const Lack& lack :
           scene_.lacks.of(requirement.condition) | std::views::take(explain_limits::kMostPartsOfStep)) {
        const std::optional<Stall>& helper = helpers_.find(lack.condition, stall.step);
        if (helper && helper->kind == Stall::Kind::Blocked && helper->step != stall.step)
          stall.then.push_back(helper->step);
      }
    }
  }

  NodeId node_of(const std::optional<Stall>& stall) {
    if (!stall) return graph_.nodes.add({Node::Kind::DeadEnd});
    if (stall->kind == Stall::Kind::InVain) return graph_.nodes.add({Node::Kind::Missed});
    const auto [entry, is_new] = by_step_.try_emplace({stall->step, stall->kind});
    if (is_new) {
      entry->second = graph_.nodes.add({Node::Kind::Step, stall->step});
      unexplained_.emplace_back(entry->second, *stall);
    }
    return entry->second;
  }

  Scene scene_;
  Helpers helpers_;
  WaitGraph graph_;
  std::map<std::pair<StepId, Stall::Kind>, NodeId> by_step_;
  std::deque<std::pair<NodeId, Stall>> unexplained_;
};

/// Corrects the prices by what the graph has shown. Returns whether any changed.
bool learn_from(const WaitGraph& graph, const Scene& scene) {
  const Table<NodeId, bool> hopeless = find_hopeless(graph);
  bool has_changed = false;
  for (const Node& node : graph.nodes) {
    if (node.kind != Node::Kind::Step) continue;
    for (const Link& link : node.links) {
      if (link.stall && scene.attempts.contains(link.stall->step)) continue;
      // A way that turns out to need its own first step is seldom the real one.
      const bool needs_itself = link.stall && link.stall->step == node.step;
      if (needs_itself || hopeless[link.to])
        has_changed = scene.lacks.raise(link.lack.condition, needs_itself ? price::kDormant : price::kLost) ||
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

WaitGraph build_wait_graph(const Scene& scene, ExprId property) {
  for (int round = 1;; ++round) {
    WaitGraph graph = Builder(scene).build(property);
    if (round == explain_limits::kMostWaitGraphRounds || !learn_from(graph, scene)) return graph;
  }
}

}  // namespace unwedge
