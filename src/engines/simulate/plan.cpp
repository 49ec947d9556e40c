#include "engines/simulate/plan.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "engines/simulate/circuit_builder.h"
#include "engines/tuning.h"

namespace unwedge::simulate {
namespace {

/// A system's expressions without their `def` names. Each member of a fleet may have its own name for one
/// condition, which is then seen to be shared.
class Unnamed {
 public:
  explicit Unnamed(const System& system) : original_(system.expressions) {
    if (system.definitions.empty()) return;
    for (std::size_t index = 0; index < original_.size(); ++index)
      images_.add(copy(original_[ExprId(index)]));
  }

  const Expressions& expressions() const { return images_.empty() ? original_ : copies_; }
  ExprId operator[](ExprId id) const { return images_.empty() ? id : images_[id]; }

 private:
  ExprId copy(const Expr& expr) {
    if (expr.op == Op::Constant) return copies_.constant(expr.value);
    if (expr.op == Op::Variable) return copies_.variable(expr.variable(), expr.range);
    std::vector<ExprId> operands = expr.operands;
    for (ExprId& operand : operands) operand = images_[operand];
    return expr.op == Op::Named ? operands[0] : copies_.apply(expr.op, operands);
  }

  const Expressions& original_;
  Expressions copies_;
  Table<ExprId, ExprId> images_;
};

class Planner {
 public:
  Planner(CompiledSimulation& plan, std::size_t least_group, bool (*takes_part)(const Step&))
      : plan_(plan),
        system_(plan.system),
        unnamed_(system_),
        expressions_(unnamed_.expressions()),
        least_group_(least_group),
        takes_part_(takes_part),
        builder_(system_, expressions_),
        sharers_(expressions_.size()) {}

  void run() {
    for (const Step& step : system_.steps) {
      if (!takes_part_(step)) continue;
      for (const ExprId part : parts_of(step)) ++sharers_[part];
    }
    for (const StepId id : system_.steps.ids()) {
      if (id.index == 0 || member_of(id) != member_of(StepId(id.index - 1))) begin_instance();
      plan_.steps.add(takes_part_(system_.steps[id]) ? plan_step(id) : PlannedStep());
      extend_instance();
      plan_.polled.add(plan_.steps[id].in_process ? polled_by(system_.steps[id]) : std::vector<VariableId>());
    }
    // Gates come after the steps, so that the cells of a member's variables lie with its others.
    for (const auto& [shared, gate] : gates_) {
      const WatchId watch(system_.steps.size() + system_.properties.size() + gate.index);
      plan_.gates[gate].condition = builder_.watched(shared, watch);
    }
    for (const PropertyId id : system_.properties.ids()) {
      plan_.properties.add(builder_.watched(std::array{unnamed_[system_.properties[id].condition]},
                                            WatchId(system_.steps.size() + id.index)));
    }
    for (const VariableId id : system_.variables.ids()) {
      plan_.variables.add(builder_.variable(id));
      if (system_.variables[id].initial.size() > 1) plan_.open_starts.push_back(id);
    }
    plan_.circuit = builder_.finish();
    for (InstanceData& instance : plan_.instances) {
      if (instance.cells.first == instance.cells.last) continue;
      instance.links = {plan_.circuit.cells[CellId(instance.cells.first)].first_link,
                        plan_.circuit.cells[CellId(instance.cells.last - 1)].last_link};
    }
  }

 private:
  /// The outermost instance that has the step.
  InstanceId member_of(StepId step) const {
    InstanceId member = system_.steps[step].instance;
    while (member.index != 0 && system_.instances[member].instance.index != 0)
      member = system_.instances[member].instance;
    return member;
  }

  void begin_instance() {
    plan_.instances.emplace_back();
    extend_instance();
    InstanceData& begun = plan_.instances.back();
    for (IndexRange* extent : {&begun.steps, &begun.actions, &begun.cells, &begun.operands})
      extent->first = extent->last;
  }

  void extend_instance() {
    InstanceData& instance = plan_.instances.back();
    instance.steps.last = static_cast<std::uint32_t>(plan_.steps.size());
    instance.actions.last = static_cast<std::uint32_t>(plan_.actions.size());
    instance.cells.last = static_cast<std::uint32_t>(builder_.circuit().cells.size());
    instance.operands.last = static_cast<std::uint32_t>(builder_.circuit().operands.size());
  }

  /// The guard as a flat conjunction, in order. An `all` over a fleet stays whole.
  std::vector<ExprId> parts_of(const Step& step) const {
    std::vector<ExprId> parts;
    std::vector<ExprId> open;
    for (const Conjunct& conjunct : std::views::reverse(step.guard))
      open.push_back(unnamed_[conjunct.condition]);
    while (!open.empty()) {
      const ExprId id = open.back();
      open.pop_back();
      const Expr& expr = expressions_[id];
      const bool has_room = parts.size() + open.size() + expr.operands.size() <= tuning::kMostGuardParts;
      if (expr.op == Op::And && has_room) {
        open.insert(open.end(), expr.operands.rbegin(), expr.operands.rend());
      } else if (expressions_.constant_value(id) != 1) {
        parts.push_back(id);
      }
    }
    return parts;
  }

  /// Moves the most widely shared parts out. One that few share stays, or it would split the group.
  std::vector<ExprId> take_shared(std::vector<ExprId>& parts) const {
    std::size_t most = 0;
    for (const ExprId part : parts) most = std::max(most, sharers_[part]);
    // A part that may fail must be evaluated exactly when those before it hold.
    const auto last_failing =
        std::find_if(parts.rbegin(), parts.rend(), [&](ExprId part) { return expressions_[part].can_fail; });
    const auto shared = std::stable_partition(last_failing.base(), parts.end(), [&](ExprId part) {
      return sharers_[part] < least_group_ || sharers_[part] * sharers_[part] < most;
    });
    std::vector<ExprId> taken(shared, parts.end());
    parts.erase(shared, parts.end());
    std::ranges::sort(taken);
    return taken;
  }

  PlannedStep plan_step(StepId id) {
    const Step& step = system_.steps[id];
    std::vector<ExprId> parts = parts_of(step);
    const std::vector<ExprId> shared = take_shared(parts);
    PlannedStep planned{.guard = builder_.watched(parts, WatchId(id.index)),
                        .instance = static_cast<std::uint32_t>(plan_.instances.size() - 1),
                        .is_own = step.is_own(),
                        .in_process = step.process.has_value()};
    std::tie(planned.distribution, planned.last_attempt) = attempts_for(system_.delay_of(step));
    if (!shared.empty()) planned.group = group_for(shared, planned);
    planned.first_action = static_cast<std::uint32_t>(plan_.actions.size());
    plan_actions(step);
    planned.last_action = static_cast<std::uint32_t>(plan_.actions.size());
    return planned;
  }

  std::pair<std::uint32_t, std::uint8_t> attempts_for(const Delay& delay) {
    const auto [entry, is_new] =
        delays_.try_emplace({delay.shape, delay.earliest.count(), delay.latest.count(), delay.centre.count(),
                             delay.spread.count()});
    if (is_new) {
      const std::vector<Distribution> attempts = attempts_of(delay);
      entry->second = {static_cast<std::uint32_t>(plan_.distributions.size()),
                       static_cast<std::uint8_t>(attempts.size() - 1)};
      plan_.distributions.insert(plan_.distributions.end(), attempts.begin(), attempts.end());
    }
    return entry->second;
  }

  GroupId group_for(const std::vector<ExprId>& shared, const PlannedStep& step) {
    const auto [gate, is_new_gate] = gates_.try_emplace(shared, plan_.gates.size());
    if (is_new_gate) plan_.gates.add({});
    const auto [group, is_new] =
        groups_.try_emplace({gate->second, step.distribution, step.is_own}, plan_.group_distributions.size());
    for (std::uint32_t attempt = 0; is_new && attempt <= step.last_attempt; ++attempt)
      plan_.gates[gate->second].groups.push_back(plan_.group_distributions.add(step.distribution + attempt));
    return group->second;
  }

  void plan_actions(const Step& step) {
    std::vector<Action>& actions = plan_.actions;
    for (const Wakeup& wakeup : step.wakeups)
      actions.push_back({Action::Kind::Remember, builder_.on_demand(unnamed_[wakeup.watched])});
    plan_effects(step.effects);
    const bool are_kept_apart = step.reactions.size() > 1;
    for (const auto& reaction : step.reactions) {
      if (are_kept_apart) actions.push_back({Action::Kind::BeginReaction});
      plan_effects(reaction);
      if (are_kept_apart) actions.push_back({Action::Kind::EndReaction});
    }
    if (are_kept_apart) actions.push_back({Action::Kind::Commit});
    for (const Wakeup& wakeup : step.wakeups) {
      actions.push_back({Action::Kind::WakeIfChanged, builder_.on_demand(unnamed_[wakeup.watched]),
                         builder_.variable(wakeup.queued), wakeup.queued});
    }
  }

  void plan_effects(const std::vector<Effect>& effects) {
    std::vector<Action>& actions = plan_.actions;
    for (const Effect& effect : effects) {
      const CellId source = builder_.on_demand(unnamed_[effect.expr]);
      if (effect.target) {
        const Expr& expr = expressions_[unnamed_[effect.expr]];
        const bool is_safe = !expr.can_fail && system_.variables[*effect.target].range.contains(expr.range);
        actions.push_back({is_safe ? Action::Kind::Assign : Action::Kind::AssignIfInRange, source,
                           builder_.variable(*effect.target), *effect.target});
        continue;
      }
      const std::size_t test = actions.size();
      actions.push_back({Action::Kind::SkipUnless, source});
      plan_effects(effect.if_true);
      const std::size_t exit = actions.size();
      actions.push_back({Action::Kind::Skip});
      plan_effects(effect.if_false);
      actions[test].skipped = static_cast<std::uint32_t>(exit - test);
      actions[exit].skipped = static_cast<std::uint32_t>(actions.size() - exit - 1);
    }
  }

  std::vector<VariableId> polled_by(const Step& step) const {
    constexpr std::size_t kMostVisited = 64;
    std::vector<ExprId> found;
    found.reserve(kMostVisited);
    for (const Conjunct& conjunct : step.guard) found.push_back(unnamed_[conjunct.condition]);
    for_each_effect(step, [&](const Effect& effect) { found.push_back(unnamed_[effect.expr]); });
    std::vector<VariableId> polled;
    for (std::size_t at = 0; at < found.size(); ++at) {
      const Expr& expr = expressions_[found[at]];
      if (found.size() + expr.operands.size() <= kMostVisited)
        found.insert(found.end(), expr.operands.begin(), expr.operands.end());
      if (expr.op == Op::Variable && system_.variables[expr.variable()].role != Variable::Role::Position)
        polled.push_back(expr.variable());
    }
    return polled;
  }

  CompiledSimulation& plan_;
  const System& system_;
  Unnamed unnamed_;
  const Expressions& expressions_;
  std::size_t least_group_;
  bool (*takes_part_)(const Step&);
  CircuitBuilder builder_;
  Table<ExprId, std::size_t> sharers_;
  std::map<std::tuple<Delay::Shape, Time, Time, Time, Time>, std::pair<std::uint32_t, std::uint8_t>> delays_;
  std::map<std::vector<ExprId>, GateId> gates_;
  std::map<std::tuple<GateId, std::uint32_t, bool>, GroupId> groups_;
};

}  // namespace

bool is_simulated(const Step& step) {
  return step.is_own() || (step.kind == Step::Kind::Fault && step.delay);
}

CompiledSimulation::CompiledSimulation(const System& planned, std::size_t least_group,
                                       bool (*takes_part)(const Step&))
    : system(planned) {
  Planner(*this, least_group, takes_part).run();
}

}  // namespace unwedge::simulate
