#include "commands/graph/teardown.h"

#include <algorithm>
#include <map>
#include <set>

#include "system/describe.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

/// A part of a `needs` that cannot be split further.
struct Requirement {
  ExprId condition;
  bool wanted = true;

  friend auto operator<=>(const Requirement&, const Requirement&) = default;
};

struct OrderConstraint {
  InstanceId first;
  InstanceId then;
  const Step* step = nullptr;
  Requirement requirement;
  Span span;
};

bool has_count(const Expressions& expressions, ExprId condition) {
  std::set<ExprId, std::greater<>> parts = {condition};
  // An operand's id is lower than its user's, so it is still to come.
  for (const ExprId part : parts) {
    if (expressions[part].op == Op::Count) return true;
    parts.insert(expressions[part].operands.begin(), expressions[part].operands.end());
  }
  return false;
}

class TeardownSorter {
 public:
  TeardownSorter(const System& system, const Table<InstanceId, InstanceId>& shown_as)
      : system_(system), shown_as_(shown_as), later_(system.instances.size()) {
    for (const Variable& variable : system.variables) start_.add(variable.initial.front());
  }

  std::optional<TeardownOrder> run(const std::vector<const Step*>& steps) {
    for (const Step* step : steps) {
      for (const Conjunct& part : step->guard) {
        if (part.origin != Conjunct::Origin::Needs || !step->is_own()) continue;
        add(*step, part);
        // No cycle is shorter, and a fleet in which each waits for all would otherwise take long.
        if (!mutual_.empty()) return conflict(mutual_);
      }
    }
    return order();
  }

 private:
  using Cycle = std::vector<const OrderConstraint*>;

  bool holds_at_start(Requirement part) const {
    return try_evaluate(system_.expressions, part.condition, start_) == (part.wanted ? 1 : 0);
  }

  std::set<InstanceId> others_in(ExprId condition, InstanceId owner) const {
    std::set<InstanceId> others;
    for (const VariableId id : system_.expressions.variables_in({condition}))
      others.insert(shown_as_[system_.variables[id].instance]);
    others.erase(owner);
    others.erase(InstanceId(0));
    return others;
  }

  void split(Requirement part, InstanceId owner, std::set<Requirement>& seen,
             std::vector<Requirement>& parts) const {
    if (!seen.insert(part).second) return;
    const Expr& expr = system_.expressions[part.condition];
    if (expr.op == Op::Named || expr.op == Op::Not)
      return split({expr.operands[0], part.wanted == (expr.op == Op::Named)}, owner, seen, parts);
    if (expr.op != Op::And && expr.op != Op::Or) return parts.push_back(part);
    if ((expr.op == Op::And) == part.wanted) {
      for (const ExprId operand : expr.operands) split({operand, part.wanted}, owner, seen, parts);
      return;
    }
    // One alternative is enough: one that holds already, or else the first that is up to another component.
    auto chosen =
        std::ranges::find_if(expr.operands, [&](ExprId id) { return holds_at_start({id, part.wanted}); });
    if (chosen == expr.operands.end())
      chosen = std::ranges::find_if(expr.operands, [&](ExprId id) { return !others_in(id, owner).empty(); });
    if (chosen != expr.operands.end()) split({*chosen, part.wanted}, owner, seen, parts);
  }

  void add(const Step& step, const Conjunct& needs) {
    const InstanceId owner = shown_as_[step.instance];
    if (owner == InstanceId(0)) return;
    std::set<Requirement> seen;
    std::vector<Requirement> parts;
    split({needs.condition}, owner, seen, parts);
    for (const Requirement& part : parts) {
      // A count, such as a budget's, needs some of many, and so relies on none of them.
      if (has_count(system_.expressions, part.condition)) continue;
      const bool relies = holds_at_start(part);
      // The library's own waits, such as a pod's for its claim, are the stages of one teardown.
      if (!relies && system_.sources->is_built_in(needs.span.file)) continue;
      for (const InstanceId other : others_in(part.condition, owner)) {
        const OrderConstraint link{relies ? owner : other, relies ? other : owner, &step, part, needs.span};
        const OrderConstraint& kept = later_[link.first].try_emplace(link.then, link).first->second;
        const auto back = later_[link.then].find(link.first);
        if (back != later_[link.then].end() && mutual_.empty()) mutual_ = {&back->second, &kept};
      }
    }
  }

  std::optional<TeardownOrder> order() const {
    std::map<InstanceId, std::size_t> waiting;
    for (const InstanceId first : later_.ids()) {
      for (const auto& [then, link] : later_[first]) {
        waiting.try_emplace(first, 0);
        ++waiting[then];
      }
    }
    if (waiting.empty()) return std::nullopt;
    TeardownOrder teardown;
    std::set<InstanceId> ready;
    for (const auto& [instance, count] : waiting) {
      if (count == 0) ready.insert(instance);
    }
    while (!ready.empty()) {
      std::vector<std::string>& stage = teardown.order.emplace_back();
      for (const InstanceId instance : std::exchange(ready, {})) {
        stage.push_back(system_.instances[instance].name);
        waiting.erase(instance);
        for (const auto& [then, link] : later_[instance]) {
          if (--waiting[then] == 0) ready.insert(then);
        }
      }
    }
    if (waiting.empty()) return teardown;
    Cycle shortest;
    for (const auto& [instance, count] : waiting) {
      const Cycle cycle = cycle_from(instance);
      if (!cycle.empty() && (shortest.empty() || cycle.size() < shortest.size())) shortest = cycle;
    }
    return conflict(shortest);
  }

  /// The shortest of those in which `start` has the lowest id.
  Cycle cycle_from(InstanceId start) const {
    std::map<InstanceId, const OrderConstraint*> reached_by;
    std::vector<InstanceId> open = {start};
    for (std::size_t index = 0; index < open.size() && !reached_by.contains(start); ++index) {
      for (const auto& [then, link] : later_[open[index]]) {
        if (then >= start && reached_by.emplace(then, &link).second) open.push_back(then);
      }
    }
    if (!reached_by.contains(start)) return {};
    Cycle cycle = {reached_by[start]};
    while (cycle.back()->first != start) cycle.push_back(reached_by[cycle.back()->first]);
    std::ranges::reverse(cycle);
    return cycle;
  }

  TeardownOrder conflict(const Cycle& cycle) const {
    TeardownOrder teardown;
    for (const OrderConstraint* link : cycle) {
      teardown.conflict.push_back({system_.instances[link->first].name, system_.instances[link->then].name,
                                   link->step->name,
                                   describe_condition(system_, system_.expressions,
                                                      link->requirement.condition, link->requirement.wanted),
                                   system_.sources->locate(link->span)});
    }
    return teardown;
  }

  const System& system_;
  const Table<InstanceId, InstanceId>& shown_as_;
  State start_;
  Table<InstanceId, std::map<InstanceId, OrderConstraint>> later_;
  Cycle mutual_;
};

}  // namespace

std::optional<TeardownOrder> teardown_of(const System& system, const std::vector<const Step*>& steps,
                                         const Table<InstanceId, InstanceId>& shown_as) {
  return TeardownSorter(system, shown_as).run(steps);
}

}  // namespace unwedge
