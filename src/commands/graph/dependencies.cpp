#include "commands/graph/dependencies.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/diagnostic.h"
#include "commands/graph/teardown.h"
#include "language/lexer.h"
#include "system/describe.h"

namespace unwedge {
namespace {

using Graph = DependencyGraph;
using Kind = Graph::Dependency::Kind;

class GraphBuilder {
 public:
  explicit GraphBuilder(const System& system) : system_(system) {
    std::map<std::string, std::size_t> numbers;
    for (const Instance& instance : system.instances) {
      if (is_built_in_part(instance)) {
        shown_as_.add(shown_as_[instance.instance]);
        component_of_.add(component_of_[instance.instance]);
        continue;
      }
      shown_as_.add(InstanceId(shown_as_.size()));
      const auto [entry, is_new] =
          numbers.try_emplace(instance.path.text(IndexStyle::Dropped), numbers.size());
      if (is_new) graph_.components.push_back({entry->first, instance.component});
      ++graph_.components[entry->second].count;
      component_of_.add(entry->second);
    }
  }

  Graph run() {
    std::vector<const Step*> live;
    for (const Step& step : system_.steps) {
      const auto is_never = [&](const Conjunct& part) {
        return system_.expressions.constant_value(part.condition) == 0;
      };
      if (step.is_explored() && std::ranges::none_of(step.guard, is_never)) live.push_back(&step);
    }
    // A picture has room for only the first few reasons, and those wired on by hand say the most.
    for (const Step* step : live) add_conditions(*step, {Conjunct::Origin::Needs});
    for (const Step* step : live) {
      add_conditions(*step, {Conjunct::Origin::When, Conjunct::Origin::Running, Conjunct::Origin::Branch});
    }
    for (const Step* step : live) add_writes(*step);
    drop_unconnected_top_level();
    graph_.teardown = teardown_of(system_, live, shown_as_);
    return std::move(graph_);
  }

 private:
  /// One condition, as far as it concerns one component.
  struct ConditionUse {
    std::size_t component;
    std::string text;

    friend auto operator<=>(const ConditionUse&, const ConditionUse&) = default;
  };
  /// The instance that is read, or nothing if there are several.
  using ConditionUses = std::map<ConditionUse, std::optional<InstanceId>>;

  /// A pod's garbage collection, say. Drawn apart, these would bury what the user has wired.
  bool is_built_in_part(const Instance& instance) const {
    return instance.instance != InstanceId(0) && system_.sources->is_built_in(instance.span.file);
  }

  void add_conditions(const Step& step, std::initializer_list<Conjunct::Origin> origins) {
    if (step.kind == Step::Kind::Branch && !step.branch_outcome) return;
    for (const Conjunct& conjunct : step.guard) {
      if (std::ranges::count(origins, conjunct.origin) == 0) continue;
      // A fleet's steps share their conditions on the whole fleet, so each is taken apart once.
      const auto [entry, is_new] = readings_.try_emplace({conjunct.condition, conjunct.span});
      if (std::set<ExprId> seen; is_new) collect(conjunct.condition, conjunct.span, seen, entry->second);
      for (const auto& [reading, instance] : entry->second) {
        if (instance != shown_as_[step.instance]) add(step, reading.component, Kind::Needs, reading.text);
      }
    }
  }

  void collect(ExprId id, Span span, std::set<ExprId>& seen, ConditionUses& readings) const {
    if (!seen.insert(id).second) return;
    const Expr& expr = system_.expressions[id];
    if (expr.op == Op::And) {
      for (const ExprId operand : expr.operands) collect(operand, span, seen, readings);
      return;
    }
    std::set<InstanceId> instances;
    std::set<std::size_t> components;
    for (const VariableId variable : system_.expressions.variables_in({id})) {
      instances.insert(shown_as_[system_.variables[variable].instance]);
      components.insert(component_of_[system_.variables[variable].instance]);
    }
    // Written out, a condition over an array repeats itself. The source has it once.
    const bool is_over_array = instances.size() > components.size() && expr.op != Op::Named;
    const std::string text =
        is_over_array ? syntax::one_line(*system_.sources, span)
                      : describe_condition(system_, system_.expressions, id, true, IndexStyle::Wildcard);
    for (const InstanceId instance : instances) {
      const auto [entry, is_new] = readings.try_emplace({component_of_[instance], text}, instance);
      if (!is_new && entry->second != instance) entry->second.reset();
    }
  }

  void add_writes(const Step& step) {
    for (const VariableId id : writes_of(step)) {
      const Variable& variable = system_.variables[id];
      const bool is_bookkeeping =
          variable.role == Variable::Role::Budget || variable.role == Variable::Role::Queued;
      if (!is_bookkeeping && shown_as_[variable.instance] != shown_as_[step.instance])
        add(step, component_of_[variable.instance], Kind::Writes, "");
    }
  }

  void add(const Step& step, std::size_t to, Kind kind, const std::string& condition) {
    const std::size_t from = component_of_[step.instance];
    const std::string name =
        step.path.without_arguments().relative_to(system_.instances[shown_as_[step.instance]].path);
    const auto [entry, is_new] = numbers_.try_emplace({from, to, kind}, graph_.dependencies.size());
    if (is_new) graph_.dependencies.push_back({from, to, kind});
    if (reasons_.emplace(entry->second, name, condition).second) {
      graph_.dependencies[entry->second].reasons.push_back({name, condition});
    }
  }

  void drop_unconnected_top_level() {
    const auto touches_it = [](const Graph::Dependency& dependency) {
      return dependency.from == 0 || dependency.to == 0;
    };
    if (graph_.components.size() == 1 || std::ranges::any_of(graph_.dependencies, touches_it)) return;
    graph_.components.erase(graph_.components.begin());
    for (Graph::Dependency& dependency : graph_.dependencies) {
      --dependency.from;
      --dependency.to;
    }
  }

  const System& system_;
  Graph graph_;
  Table<InstanceId, InstanceId> shown_as_;
  Table<InstanceId, std::size_t> component_of_;
  std::map<std::pair<ExprId, Span>, ConditionUses> readings_;
  std::map<std::tuple<std::size_t, std::size_t, Kind>, std::size_t> numbers_;
  std::set<std::tuple<std::size_t, std::string, std::string>> reasons_;
};

}  // namespace

DependencyGraph dependencies_of(const System& system) {
  if (system.instances.size() == 1 && system.variables.empty() && system.steps.empty()) {
    throw InputError("nothing-to-draw", system.file + " has no instance, so there is nothing to draw",
                     "if its scenarios declare them, choose one with --scenario");
  }
  return GraphBuilder(system).run();
}

}  // namespace unwedge
