#include "commands/conform/prognosis.h"

#include <algorithm>
#include <set>

#include "explain/explainer.h"
#include "explain/narrate.h"
#include "system/end_verdict.h"

namespace unwedge::conform {
namespace {

using Outlook = Conformance::Outlook;

std::vector<const Event*> events_along(const std::vector<Visit>& way) {
  std::vector<const Event*> events;
  for (const Visit& visit : way) {
    if (visit.event != nullptr && (events.empty() || events.back() != visit.event))
      events.push_back(visit.event);
  }
  return events;
}

/// The event of the way after which no state is good, given the first level that has no good state. Answers
/// that lag are taken in many orders, so the event before that level may be an innocent one.
std::optional<std::size_t> turning_point(const Follower& follower, const std::vector<Visit>& way,
                                         const NodeTest& is_good, std::size_t level) {
  if (level == 0) return std::nullopt;
  const std::set<const Event*> harmless = follower.events_before(is_good, level);
  const std::vector<const Event*> events = events_along(way);
  std::size_t index = 0;
  while (index + 1 < level && harmless.contains(events[index])) ++index;
  return index;
}

/// Returns whether some invariant is false at some moment of every run that the log allows.
bool add_violation(const ObservedGraph& graph, const Follower& follower, Conformance& reported) {
  const System& system = graph.system();
  const std::vector<std::vector<NodeId>>& levels = follower.levels();
  std::optional<std::size_t> earliest;
  for (const PropertyId id : system.properties.ids()) {
    const Property& property = system.properties[id];
    const auto is_kept = [&](NodeId node) { return holds(system, property.condition, graph.state(node)); };
    if (property.kind != Property::Kind::Invariant || follower.can_stay_in(is_kept)) continue;
    std::size_t level = 0;
    while (level < levels.size() && std::ranges::any_of(levels[level], is_kept)) ++level;
    if (earliest && *earliest <= level) continue;
    earliest = level;

    const std::vector<Visit> whole = follower.way_to(last_visits(graph, follower).front());
    const std::vector<Visit> way(whole.begin(), std::ranges::find_if_not(whole, is_kept, &Visit::node) + 1);
    Explanation finding{.verdict = Verdict::Violation, .property = refer_to(system, id)};
    finding.start = visible_values(system, graph.state(way.front().node));
    finding.trace = narrate(system, path_along(graph, way));
    reported.outlook = Outlook::Violated;
    // If the runs break it at different levels, the run that is shown says where.
    const std::size_t passed = events_along(way).size();
    reported.turning_point = level < levels.size() ? turning_point(follower, whole, is_kept, level)
                             : passed > 0          ? std::optional(passed - 1)
                                                   : std::nullopt;
    reported.check.findings = {std::move(finding)};
  }
  return earliest.has_value();
}

/// What the system's own steps can do from some states on.
class Lookahead {
 public:
  Lookahead(const System& own_steps, const ObservedGraph& graph, const std::set<NodeId>& nodes,
            unsigned threads)
      : graph_(graph), exploration_(own_steps, options_for(graph, nodes, threads), graph.budget()) {
    exploration_.require_complete();
    if (exploration_.verdict() == Verdict::Invalid)
      throw InputError({*narrate(own_steps, *exploration_.finding()).error});
    reachability_.emplace(exploration_);
  }

  bool is_lost(NodeId node) { return !reachability_->can_end_well(graph_.state(node)); }
  Exploration& exploration() { return exploration_; }

 private:
  static ExploreOptions options_for(const ObservedGraph& graph, const std::set<NodeId>& nodes,
                                    unsigned threads) {
    ExploreOptions options{.threads = threads, .keep_going = true};
    for (const NodeId node : nodes) options.starts.push_back(graph.state(node));
    return options;
  }

  const ObservedGraph& graph_;
  Exploration exploration_;
  std::optional<GoodEndReachability> reachability_;
};

/// The system without faults, in which each of the nodes counts as a start too.
System starting_from(const ObservedGraph& graph, const std::set<NodeId>& nodes) {
  System system = without_faults(graph.system());
  system.fault_budgets.clear();
  for (const NodeId node : nodes) {
    for (const VariableId id : system.variables.ids()) {
      std::vector<Value>& initial = system.variables[id].initial;
      if (std::ranges::count(initial, graph.state(node)[id]) == 0) initial.push_back(graph.state(node)[id]);
    }
  }
  return system;
}

/// The nearest hang from the end of the way, with a trace that begins at the way's start.
Explanation explain_hang(const ObservedGraph& graph, const std::vector<Visit>& way, unsigned threads,
                         std::vector<Warning>& warnings) {
  const System system = starting_from(graph, {way.back().node});
  Lookahead lookahead(system, graph, {way.back().node}, threads);
  Exploration& exploration = lookahead.exploration();
  const Finding rest = exploration.finding_in(exploration.ends()->all().front());
  Explanation reported = Explainer(exploration, threads, Explainer::Depth::Full, warnings).explain(rest);
  std::erase_if(warnings, [](const Warning& warning) { return warning.code == "stuck-from-the-start"; });

  Path whole = path_along(graph, way);
  whole.steps.insert(whole.steps.end(), rest.path->steps.begin(), rest.path->steps.end());
  reported.start = visible_values(system, whole.start);
  reported.start_choices.clear();
  reported.trace = narrate(graph.system(), whole);
  reported.certainty.reset();
  reported.point_of_no_return.reset();
  return reported;
}

PointOfNoReturn no_return_along(ObservedGraph& graph, const std::vector<Visit>& way, Lookahead& lookahead) {
  PointOfNoReturn point;
  std::size_t steps = 0;
  for (std::size_t index = 1; index < way.size(); ++index) {
    if (!way[index].step) continue;
    ++steps;
    if (lookahead.is_lost(way[index - 1].node) || !lookahead.is_lost(way[index].node)) continue;
    point = {steps - 1};
    for (const ObservedEdge& edge : graph.from(way[index - 1].node)) {
      const Step& step = graph.system().steps[edge.step];
      if (step.kind == Step::Kind::Ordinary && !lookahead.is_lost(edge.to))
        point.instead.push_back(step.name);
    }
  }
  return point;
}

}  // namespace

std::vector<VisitId> last_visits(const ObservedGraph& graph, const Follower& follower) {
  std::vector<VisitId> settled;
  std::vector<VisitId> owing;
  for (const auto& [position, visits] : follower.last()) {
    for (const VisitId id : visits)
      (graph.snapshot(follower.visit(id).node) == position.snapshot ? settled : owing).push_back(id);
  }
  settled.insert(settled.end(), owing.begin(), owing.end());
  return settled;
}

void add_prognosis(ObservedGraph& graph, const Follower& follower, unsigned threads, Conformance& reported) {
  if (add_violation(graph, follower, reported) || !has_end_property(graph.system())) return;
  const std::vector<std::vector<NodeId>>& levels = follower.levels();
  std::set<NodeId> nodes(levels.back().begin(), levels.back().end());
  std::vector<VisitId> lost = last_visits(graph, follower);
  {
    const System system = starting_from(graph, nodes);
    Lookahead lookahead(system, graph, nodes, threads);
    reported.lost_states = std::ranges::count_if(nodes, [&](NodeId node) { return lookahead.is_lost(node); });
    std::erase_if(lost, [&](VisitId id) { return !lookahead.is_lost(follower.visit(id).node); });
  }
  reported.outlook = lost.empty()                          ? Outlook::Open
                     : reported.lost_states < nodes.size() ? Outlook::MaybeLost
                                                           : Outlook::Lost;
  if (lost.empty()) return;
  const std::vector<Visit> way = follower.way_to(lost.front());
  reported.events = as_logged(graph, way);
  Explanation& finding =
      reported.check.findings.emplace_back(explain_hang(graph, way, threads, reported.check.warnings));

  for (const std::vector<NodeId>& level : levels) nodes.insert(level.begin(), level.end());
  for (const Visit& visit : way) nodes.insert(visit.node);
  const System system = starting_from(graph, nodes);
  Lookahead lookahead(system, graph, nodes, threads);
  finding.point_of_no_return = no_return_along(graph, way, lookahead);
  if (reported.outlook != Outlook::Lost) return;
  const auto is_open = [&](NodeId node) { return !lookahead.is_lost(node); };
  std::size_t level = levels.size() - 1;
  while (level > 0 && std::ranges::none_of(levels[level - 1], is_open)) --level;
  reported.turning_point = turning_point(follower, way, is_open, level);
}

}  // namespace unwedge::conform
