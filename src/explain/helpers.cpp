#include "explain/helpers.h"

#include <algorithm>

namespace unwedge {
namespace {

constexpr Value kLargestDiagram = 1024;

std::vector<Conjunct> requirements_of(const System& system, const Write& write) {
  std::vector<Conjunct> requirements = system.steps[write.step].guard;
  requirements.insert(requirements.end(), write.conditions.begin(), write.conditions.end());
  return requirements;
}

/// Whether the system would ever make this write by itself.
bool is_candidate(const System& system, const Expressions& expressions, const Write& write) {
  return system.steps[write.step].is_own() &&
         std::ranges::none_of(system.steps[write.step].guard, [&](const Conjunct& conjunct) {
           return expressions.constant_value(conjunct.condition) == 0;
         });
}

/// The moves of one variable, as far as the conditions on that variable alone restrict them.
class Diagram {
 public:
  Diagram(const System& system, Writes& writes, Region& region, VariableId variable)
      : system_(system),
        writes_(writes),
        expressions_(writes.expressions()),
        variable_(variable),
        range_(system.variables[variable].range),
        scratch_(region.sample()),
        present_(region.values(expressions_.variable(variable, range_))) {
    for (const Write& write : writes.to(variable)) {
      if (is_candidate(system, expressions_, write) && may_unlock(write)) add_moves(write);
    }
  }

  std::vector<Helper> helpers(ExprId condition) {
    find_ways_to(condition);
    const std::set<Value> reachable = reachable_values();
    std::vector<Helper> helpers;
    for (const Mover& mover : movers_) {
      std::optional<Value> best;
      bool starts_here = false;
      for (const auto [from, to] : mover.moves) {
        if (!reachable.contains(from) || !way_from_.contains(to) || from == to) continue;
        if (!best || way_from_[to].size() < way_from_[*best].size()) best = to;
        starts_here = starts_here || present_.contains(from);
      }
      if (!best) continue;
      Helper helper{mover.write, mover.other_requirements, way_from_[*best], starts_here};
      if (mover.copies && helper.then.empty()) {
        const ExprId right_value = writes_.substitute(condition, {{variable_, mover.write->value}});
        helper.requirements.push_back({Conjunct::Origin::When, right_value, mover.write->span});
      } else if (mover.copies) {
        const ExprId right_value =
            expressions_.binary(Op::Equal, mover.write->value, expressions_.constant(*best));
        helper.requirements.push_back({Conjunct::Origin::When, right_value, mover.write->span});
      }
      helpers.push_back(std::move(helper));
    }
    return helpers;
  }

 private:
  struct Move {
    Value from = 0;
    Value to = 0;
  };

  struct Mover {
    const Write* write = nullptr;
    bool copies = false;  ///< Its value comes from other variables.
    std::vector<Conjunct> other_requirements;
    std::vector<Move> moves;
  };

  bool is_about_variable(ExprId expr) const {
    const std::vector<VariableId> read = expressions_.variables_in({expr});
    return read.empty() || read == std::vector{variable_};
  }

  std::optional<Value> value_at(ExprId expr, Value value) {
    scratch_[variable_] = value;
    return try_evaluate(expressions_, expr, scratch_);
  }

  /// Any process may unlock a lock, but it is the holder that others wait for.
  bool may_unlock(const Write& write) const {
    const auto process = system_.steps[write.step].process;
    if (system_.variables[variable_].role != Variable::Role::Lock || !process || !write.conditions.empty())
      return true;
    const auto& holders = system_.types[system_.variables[variable_].type].members;
    return std::ranges::any_of(present_, [&](Value value) {
      return value == 0 || holders[value] == system_.processes[*process].name;
    });
  }

  void add_moves(const Write& write) {
    Mover mover{&write, !is_about_variable(write.value)};
    std::vector<ExprId> source_conditions;
    for (const Conjunct& requirement : requirements_of(system_, write)) {
      if (is_about_variable(requirement.condition)) {
        source_conditions.push_back(requirement.condition);
      } else {
        mover.other_requirements.push_back(requirement);
      }
    }
    const Range copied = expressions_[write.value].range;
    for (Value from = range_.low; from <= range_.high; ++from) {
      if (std::ranges::any_of(source_conditions, [&](ExprId id) { return value_at(id, from) != 1; }))
        continue;
      if (!mover.copies) {
        if (const auto to = value_at(write.value, from); to && range_.contains(*to))
          mover.moves.push_back({from, *to});
        continue;
      }
      for (Value to = std::max(copied.low, range_.low); to <= std::min(copied.high, range_.high); ++to) {
        mover.moves.push_back({from, to});
      }
    }
    movers_.push_back(std::move(mover));
  }

  /// Fills in the shortest way to a value that would do, from each value that the variable does not have.
  void find_ways_to(ExprId condition) {
    std::multimap<Value, std::pair<Value, StepId>> into;
    for (const Mover& mover : movers_) {
      for (const auto [from, to] : mover.moves) into.insert({to, {from, mover.write->step}});
    }
    std::vector<Value> queue;
    for (Value value = range_.low; value <= range_.high; ++value) {
      if (value_at(condition, value) != 1) continue;
      way_from_[value] = {};
      queue.push_back(value);
    }
    for (std::size_t at = 0; at < queue.size(); ++at) {
      for (auto [move, end] = into.equal_range(queue[at]); move != end; ++move) {
        const auto [from, step] = move->second;
        if (present_.contains(from) || way_from_.contains(from)) continue;
        std::vector<StepId>& way = way_from_[from] = way_from_[queue[at]];
        way.insert(way.begin(), step);
        queue.push_back(from);
      }
    }
  }

  /// The values that the variable can get to before it first has one that would do.
  std::set<Value> reachable_values() {
    std::set<Value> reached = present_;
    for (std::size_t before = 0; before != reached.size();) {
      before = reached.size();
      for (const Mover& mover : movers_) {
        for (const auto [from, to] : mover.moves) {
          const auto way = way_from_.find(to);
          if (way != way_from_.end() && !way->second.empty() && reached.contains(from)) reached.insert(to);
        }
      }
    }
    return reached;
  }

  const System& system_;
  Writes& writes_;
  Expressions& expressions_;
  VariableId variable_;
  Range range_;
  State scratch_;
  std::set<Value> present_;
  std::vector<Mover> movers_;
  std::map<Value, std::vector<StepId>> way_from_;
};

}  // namespace

std::vector<Helper> find_helpers(const System& system, Writes& writes, Region& region, ExprId condition) {
  Expressions& expressions = writes.expressions();
  const std::vector<VariableId> variables = expressions.variables_in({condition});
  if (variables.size() == 1) {
    const Range range = system.variables[variables[0]].range;
    if (range.high - range.low < kLargestDiagram)
      return Diagram(system, writes, region, variables[0]).helpers(condition);
  }

  std::vector<Helper> decisive;
  std::vector<Helper> partial;
  for (const VariableId variable : variables) {
    const ExprId current = expressions.variable(variable, system.variables[variable].range);
    for (const Write& write : writes.to(variable)) {
      if (!is_candidate(system, expressions, write)) continue;
      Helper helper{&write, requirements_of(system, write)};
      const ExprId afterwards = writes.substitute(condition, {{variable, write.value}});
      const ExprId changes = expressions.negation(expressions.binary(Op::Equal, write.value, current));
      if (region.ever(afterwards)) {
        decisive.push_back(std::move(helper));
      } else if (region.ever(changes)) {
        partial.push_back(std::move(helper));
      }
    }
  }
  return decisive.empty() ? partial : decisive;
}

}  // namespace unwedge
