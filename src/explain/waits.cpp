#include "explain/waits.h"

#include <algorithm>
#include <set>

#include "base/phrases.h"
#include "explain/attempts.h"
#include "explain/reversals.h"
#include "explain/wait_formatter.h"
#include "explain/wait_route.h"

namespace unwedge {
namespace {

using Node = WaitGraph::Node;
using Link = WaitGraph::Link;

void add_cycle(WaitFormatter& formatter, const WaitRoute& route, Waits& waits) {
  const Link& entry = *route.lead_in.back();
  const Link& closing = *route.cycle.back();
  const Link& first = *route.cycle.front();
  // If the same step is wanted on the way in and on the way round, the cycle begins with it.
  const bool enters_alike = entry.blocked->behind == closing.blocked->behind;
  formatter.add_order(entry, first, enters_alike ? waits.cycle : waits.lead_in);
  waits.cycle.push_back(formatter.wait(closing, first));
  for (const std::string& name : formatter.wait(entry, first).reported.then) {
    std::vector<std::string>& then = waits.cycle.back().reported.then;
    if (std::ranges::count(then, name) == 0) then.push_back(name);
  }
  for (std::size_t at = 1; at < route.cycle.size(); ++at)
    formatter.add(*route.cycle[at - 1], *route.cycle[at], waits.cycle);
  if (!enters_alike) formatter.add_order(closing, first, waits.cycle);
}

void add_other_waits(WaitFormatter& formatter, const WaitGraph& graph, Waits& waits) {
  std::set<std::string> shown;
  for (const auto* list : {&waits.lead_in, &waits.cycle}) {
    for (const ClaimedWait& wait : *list) shown.insert(wait.reported.name);
  }
  for (const Node& node : graph.nodes) {
    for (const Link& link : node.links) {
      if (graph.nodes[link.to].kind != Node::Kind::Step) continue;
      std::vector<ClaimedWait> found;
      formatter.add(link, graph.nodes[link.to].links.front(), found);
      for (ClaimedWait& wait : found) {
        if (!wait.reported.runs_in_vain && shown.insert(wait.reported.name).second)
          waits.also_blocked.push_back(std::move(wait));
      }
    }
  }
}

/// Of two things that a step has lost for good, the first to go is the cause. Ends the route there, if that
/// is news.
bool turn_to_earlier_loss(const WaitFormatter& formatter, const WaitGraph& graph,
                          std::vector<const Link*>& route) {
  const auto hopeless = find_hopeless(graph);
  for (std::size_t at = 1; at < route.size(); ++at) {
    const Link* first = route[at];
    for (const Link& link : graph.nodes[route[at - 1]->to].links) {
      const std::optional<std::size_t> lost = formatter.lost_at(link);
      if (hopeless[link.to] && lost && lost < formatter.lost_at(*first)) first = &link;
    }
    if (first == route[at]) continue;
    route.resize(at);
    route.push_back(first);
    return true;
  }
  return false;
}

/// Shortens a route that has no cycle to where its explanation should end, and says why it ends there.
DeadEnd end_route(WaitFormatter& formatter, const WaitGraph& graph, std::vector<const Link*>& route) {
  bool is_missed = turn_to_earlier_loss(formatter, graph, route);
  // Nobody expects the scenario to start over, so the explanation ends at the chance that was missed.
  while (route.size() > 2 && formatter.is_missed_chance(*route[route.size() - 2])) {
    route.pop_back();
    is_missed = true;
  }
  if (is_missed) return formatter.missed_chance(*route.back());
  return formatter.dead_end(route.size() > 1 ? route[route.size() - 2] : nullptr, *route.back());
}

Waits describe_route(const ExplainContext& context, const WaitGraph& graph, WaitRoute route,
                     const TraceHistory* history) {
  WaitFormatter formatter(context, graph, history);

  Waits waits;
  std::vector<const Link*>& lead_in = route.lead_in;
  std::vector<std::string> unmet{formatter.condition(*lead_in.front())};
  for (const Link& part : graph.nodes.begin()->links) {
    if (&part != lead_in.front()) unmet.push_back(formatter.condition(part));
  }
  // The graph does not hold every false part of a large property, so there is no count to give.
  const bool has_more = unmet.size() > 3;
  if (has_more) unmet.resize(3);
  waits.unmet = unmet.size() == 1 ? formatter.only_part(*lead_in.front())
                                  : listed(unmet) + (has_more ? " and more" : "");

  waits.wanted = formatter.wanted(*lead_in.front());

  if (route.cycle.empty()) {
    waits.dead_end = end_route(formatter, graph, lead_in);
    waits.dead_end->mentions = formatter.mentions(lead_in.back()->need.condition);
    waits.dead_end_kind = formatter.condition(*lead_in.back(), IndexStyle::Dropped);
  }
  for (std::size_t at = 1; at < lead_in.size(); ++at)
    formatter.add(*lead_in[at - 1], *lead_in[at], waits.lead_in);
  if (!route.cycle.empty()) add_cycle(formatter, route, waits);
  add_other_waits(formatter, graph, waits);
  return waits;
}

/// Another explanation's waits are true too, and `expect ... at` may name them.
void add_as_also_blocked(Waits other, Waits& waits) {
  std::set<std::string> named;
  const auto is_news = [&](const Wait& wait) {
    const std::size_t before = named.size();
    named.insert(wait.name);
    named.insert(wait.then.begin(), wait.then.end());
    return named.size() > before;
  };
  for (const auto* list : {&waits.lead_in, &waits.cycle, &waits.also_blocked}) {
    for (const ClaimedWait& wait : *list) is_news(wait.reported);
  }
  for (auto* list : {&other.lead_in, &other.cycle, &other.also_blocked}) {
    for (ClaimedWait& wait : *list) {
      if (is_news(wait.reported)) waits.also_blocked.push_back(std::move(wait));
    }
  }
}

}  // namespace

std::string Waits::cause() const {
  std::set<std::string> parts;
  for (const ClaimedWait& wait : cycle) parts.insert(wait.reported.path.text(IndexStyle::Dropped));
  if (dead_end) {
    parts.insert(dead_end_kind);
    if (!lead_in.empty()) parts.insert(lead_in.back().reported.path.text(IndexStyle::Dropped));
  }
  return listed({parts.begin(), parts.end()});
}

Waits explain_waits(const System& system, EndStates end_states, WriteIndex& writes, PropertyId property,
                    const TraceHistory* history) {
  const ExprId condition = system.properties[property].condition;
  UnmetConditions unmet_conditions(system, writes, end_states);
  UnmetConditions revised = unmet_conditions;
  const ExplainContext context{system, writes, end_states, unmet_conditions};
  const WaitGraph graph = build_wait_graph(context, condition);
  const WaitRoute route = choose_route(graph);
  Waits cheapest = describe_route(context, graph, route, history);

  // The cheapest explanation shows what the system is attempting, and where a cheap way is absurd.
  const bool names_a_step = !cheapest.lead_in.empty() || !cheapest.cycle.empty();
  const ExplainContext wiser{system,       writes, end_states, revised, find_attempts(context, graph),
                             !names_a_step};
  const std::vector<ExprId> reversals = find_reversals(context, route, history);
  if (wiser.attempts.empty() && reversals.empty() && names_a_step) return cheapest;
  for (const ExprId reversal : reversals) revised.raise(reversal, price::kReversal);
  const WaitGraph wiser_graph = build_wait_graph(wiser, condition);
  Waits waits = describe_route(wiser, wiser_graph, choose_route(wiser_graph), history);
  add_as_also_blocked(std::move(cheapest), waits);
  return waits;
}

}  // namespace unwedge
