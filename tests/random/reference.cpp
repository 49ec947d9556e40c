#include "random/reference.h"

#include <algorithm>
#include <set>

namespace unwedge::testing {
namespace {

constexpr std::size_t kMostStates = 640;

bool may_time_out(const System& system, const State& state) {
  try {
    return std::ranges::any_of(system.steps, [&](const Step& step) {
      return step.kind == Step::Kind::Timeout && guard_holds(system, step, state);
    });
  } catch (const EvaluationError&) {
    return true;
  }
}

}  // namespace

Reference::Reference(const System& system, Unsearched /*tag*/) : system_(system) {
  nodes_.reserve(kMostStates);
}

bool Reference::is_quiet(const System& system, const State& state) {
  Reference reference(system, Unsearched());
  return reference.is_quiet(reference.number(state));
}

Reference::Reference(const System& system, const std::vector<State>& starts, bool keep_going)
    : Reference(system, Unsearched()) {
  const bool finished = search(starts, keep_going);
  states = order_.size();
  if (!finished) return;
  reach_.resize(nodes_.size());
  for (const std::size_t node : order_) reach_[node] = closure(node, true);
  for (const std::size_t node : order_) {
    const auto [found, id] = judge_end(node);
    if (found < verdict) report(found, id, node);
  }
  if (verdict == Verdict::Ok && system.weak_fairness) judge_fairness();
  for (const PropertyId id : system.properties.ids()) {
    if (verdict == Verdict::Ok && system.properties[id].kind == Property::Kind::Reachable &&
        std::ranges::none_of(order_, [&](std::size_t node) { return is_true(id, node); })) {
      report(Verdict::Unreachable, id, order_.front());
    }
  }
}

std::size_t Reference::number(const State& state) {
  const auto [entry, is_new] = numbers_.try_emplace(state, nodes_.size());
  if (is_new && nodes_.size() == kMostStates) throw TooLarge();
  if (is_new) nodes_.push_back({state});
  return entry->second;
}

void Reference::take_steps(std::size_t node, bool timeouts) {
  if (!timeouts && std::exchange(nodes_[node].expanded, true)) return;
  for (const StepId id : system_.steps.ids()) {
    const Step& step = system_.steps[id];
    if (!step.is_explored() || (step.kind == Step::Kind::Timeout) != timeouts) continue;
    try {
      if (!guard_holds(system_, step, nodes_[node].state)) continue;
      nodes_[node].edges.emplace_back(id, number(successor(system_, step, nodes_[node].state)));
    } catch (const EvaluationError&) {
      nodes_[node].fails = true;
    }
  }
  std::ranges::sort(nodes_[node].edges);
}

Reference::Set Reference::closure(std::size_t from, bool with_timeouts, const Set* loop_within) {
  Set reached(kMostStates);
  reached[from] = true;
  for (std::vector<std::size_t> open{from}; !open.empty();) {
    const std::size_t node = open.back();
    open.pop_back();
    take_steps(node, false);
    for (const auto& [id, to] : nodes_[node].edges) {
      const Step& step = system_.steps[id];
      if (!step.is_own() || (step.kind == Step::Kind::Timeout && !with_timeouts)) continue;
      if (reached[to] || (loop_within != nullptr && (step.is_transient || !(*loop_within)[to]))) continue;
      reached[to] = true;
      open.push_back(to);
    }
  }
  return reached;
}

bool Reference::is_quiet(std::size_t node) {
  const Set reached = closure(node, false);
  for (std::size_t other = nodes_.size(); other-- > 0;) {
    if (reached[other] && !closure(other, false)[node]) return false;
  }
  return true;
}

bool Reference::search(const std::vector<State>& starts, bool keep_going) {
  const auto find = [&](std::size_t node, std::optional<std::pair<std::size_t, StepId>> parent) {
    if (std::exchange(nodes_[node].found, true)) return;
    nodes_[node].parent = parent;
    order_.push_back(node);
  };
  for (const State& start : starts) find(number(start), std::nullopt);
  if (starts.empty()) {
    for_each_initial_state(system_, [&](const State& start) {
      find(number(start), std::nullopt);
      return true;
    });
  }
  for (std::size_t at = 0; at < order_.size(); ++at) {  // NOLINT(modernize-loop-convert): it grows.
    const std::size_t node = order_[at];
    std::optional<PropertyId> broken;
    for (const PropertyId id : system_.properties.ids()) {
      try {
        if (!is_true(id, node) && !broken && system_.properties[id].kind == Property::Kind::Invariant)
          broken = id;
      } catch (const EvaluationError&) {
        report(Verdict::Invalid, id, node);
        return false;
      }
    }
    if (broken && verdict == Verdict::Ok) report(Verdict::Violation, broken, node);
    if (broken && !keep_going) return false;
    take_steps(node, false);
    if (may_time_out(system_, nodes_[node].state) && is_quiet(node)) take_steps(node, true);
    if (nodes_[node].fails) {
      report(Verdict::Invalid, std::nullopt, node);
      return false;
    }
    for (const auto& [step, to] : nodes_[node].edges) find(to, {{node, step}});
  }
  return true;
}

bool Reference::is_true(PropertyId id, std::size_t node) const {
  return holds(system_, system_.properties[id].condition, nodes_[node].state);
}

/// Incomplete stands for a state that is in no end.
std::pair<Verdict, PropertyId> Reference::judge_end(std::size_t node) {
  std::vector<std::size_t> end;
  for (const std::size_t other : order_) {
    if (reach_[node][other] && !reach_[other][node]) return {Verdict::Incomplete, {}};
    if (reach_[node][other]) end.push_back(other);
  }
  std::pair worst{Verdict::Ok, PropertyId()};
  for (const PropertyId id : system_.properties.ids()) {
    const Property::Kind kind = system_.properties[id].kind;
    if (kind != Property::Kind::Goal && kind != Property::Kind::Recurring) continue;
    const auto met = [&](std::size_t member) { return is_true(id, member); };
    if (std::ranges::none_of(end, met)) return {Verdict::Deadlock, id};
    if (kind == Property::Kind::Goal && !std::ranges::all_of(end, met))
      worst = std::min(worst, {Verdict::Livelock, id});
  }
  return worst;
}

bool Reference::starves(PropertyId id, std::size_t node, const std::vector<Set>& reach) {
  if (is_true(id, node)) return false;
  const auto on_loop = [&](std::size_t other) { return reach[node][other] && reach[other][node]; };
  std::map<std::string, std::size_t> enabled_in;
  std::set<std::string> took_a_turn;
  std::size_t members = 0;
  for (const std::size_t member : order_) {
    if (!on_loop(member)) continue;
    ++members;
    std::set<std::string> enabled;
    for (const auto& [step_id, to] : nodes_[member].edges) {
      const Step& step = system_.steps[step_id];
      if (!step.is_own()) continue;
      const std::string actor =
          step.process ? system_.processes[*step.process].name : std::to_string(step_id.index);
      enabled.insert(actor);
      if (on_loop(to) && !step.is_transient) took_a_turn.insert(actor);
    }
    for (const std::string& actor : enabled) ++enabled_in[actor];
  }
  return !took_a_turn.empty() && std::ranges::all_of(enabled_in, [&](const auto& entry) {
    return entry.second < members || took_a_turn.contains(entry.first);
  });
}

void Reference::judge_fairness() {
  std::map<PropertyId, std::vector<Set>> reach;
  for (const PropertyId id : system_.properties.ids()) {
    const Property::Kind kind = system_.properties[id].kind;
    if (kind != Property::Kind::Goal && kind != Property::Kind::Recurring) continue;
    Set within(kMostStates);
    for (const std::size_t node : order_) within[node] = kind == Property::Kind::Goal || !is_true(id, node);
    reach[id].resize(nodes_.size());
    for (const std::size_t node : order_) reach[id][node] = closure(node, true, &within);
  }
  for (const std::size_t node : order_) {
    for (const auto& [id, sets] : reach) {
      if (verdict == Verdict::Ok && starves(id, node, sets)) report(Verdict::Starvation, id, node);
    }
  }
}

void Reference::report(Verdict found, std::optional<PropertyId> id, std::size_t node) {
  verdict = found;
  property = id;
  trace.clear();
  for (; nodes_[node].parent; node = nodes_[node].parent->first)
    trace.insert(trace.begin(), nodes_[node].parent->second);
}

std::vector<State> Reference::reach(const State& from) {
  std::vector<State> reached;
  for (const std::size_t node : order_) {
    if (reach_[numbers_.at(from)][node]) reached.push_back(nodes_[node].state);
  }
  return reached;
}

std::vector<State> Reference::states_in_bad_ends() {
  std::vector<State> stuck;
  for (const std::size_t node : order_) {
    if (judge_end(node).first < Verdict::Ok) stuck.push_back(nodes_[node].state);
  }
  return stuck;
}

bool Reference::in_good_end(const State& state) {
  return judge_end(numbers_.at(state)).first == Verdict::Ok;
}

}  // namespace unwedge::testing
