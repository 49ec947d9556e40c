#include "engines/symbolic/cycles.h"

#include <algorithm>

namespace unwedge::symbolic {
namespace {

/// The ways back take time with the cube of a variable's values.
constexpr std::size_t kMostValuesExamined = 64;

}  // namespace

Cycles::Cycles(Encoding& encoding)
    : encoding_(encoding),
      levels_(encoding.levels.domains(), encoding.order, Levels::Sharing::None),
      translator_(encoding.system, levels_, encoding.work),
      functions_(translator_.functions()),
      steps_(encoding.own_steps()),
      conditions_(encoding.system.steps.size()),
      assigned_(encoding.system.steps.size()),
      writers_(encoding.system.variables.size()),
      readers_(encoding.system.variables.size()),
      is_frozen_(levels_.sizes().size()),
      unexamined_(encoding.order.begin(), encoding.order.end()) {
  is_frozen_[0] = true;
  for (const StepId id : steps_) {
    const Step& step = encoding.system.steps[id];
    Update update = translator_.update(step);
    conditions_[id] = update.enabled;
    for (const auto& [variable, value] : update.assigned) writers_[variable].push_back(id);
    for (const VariableId variable : reads_of(encoding.system, step)) readers_[variable].push_back(id);
    assigned_[id] = std::move(update.assigned);
  }
  settle();
}

void Cycles::settle() {
  while (!unexamined_.empty()) {
    for (const VariableId variable : std::set(unexamined_)) {
      unexamined_.erase(variable);
      if (!is_frozen(variable)) examine(variable);
    }
  }
}

void Cycles::examine(VariableId variable) {
  const Domain& domain = levels_.domains()[variable];
  const std::size_t size = domain.values.size();
  if (size > kMostValuesExamined) return;
  const auto index_of = [&](Function value, std::size_t stride) {
    return functions_.map(value, [&](Value each) {
      const std::optional<std::uint32_t> index = domain.index_of(each);
      return index ? static_cast<Value>(*index * stride) : Functions::kFailure;
    });
  };
  const Function from = index_of(translator_.variable(variable), size);

  // By from * size + to: for which frozen values the variable can go from one value to the other.
  std::vector<Function> leads(size * size, Functions::kFalse);
  struct Change {
    StepId step;
    std::size_t back;
    Function when;
  };
  std::vector<Change> changes;
  for (const StepId step : writers_[variable]) {
    if (conditions_[step] == Functions::kFalse) continue;
    const Function edge = functions_.apply(Op::Add, from, index_of(assigned_[step].at(variable), 1));
    for (const Value code : functions_.values(edge)) {
      if (code == Functions::kFailure || code / size == code % size) continue;
      const Function when = functions_.has_value(edge, code);
      const Function possible =
          functions_.exists(functions_.both(when, conditions_[step]), is_frozen_, projected_);
      if (possible == Functions::kFalse) continue;
      leads[code] = functions_.either(leads[code], possible);
      changes.push_back({step, code % size * size + code / size, when});
    }
  }
  if (changes.empty()) return freeze(variable);

  encoding_.work.spend(size * size * size / 64);
  for (std::size_t via = 0; via < size; ++via) {
    for (std::size_t first = 0; first < size; ++first) {
      for (std::size_t last = 0; last < size && leads[first * size + via] != Functions::kFalse; ++last) {
        const Function through = functions_.both(leads[via * size + last], leads[first * size + via]);
        leads[first * size + last] = functions_.either(through, leads[first * size + last]);
      }
    }
  }
  for (const Change& change : changes)
    narrow(change.step, functions_.if_else(change.when, leads[change.back], Functions::kTrue));
}

void Cycles::narrow(StepId step, Function condition) {
  const Function narrowed = functions_.both(condition, conditions_[step]);
  if (std::exchange(conditions_[step], narrowed) == narrowed) return;
  for (const auto& [variable, value] : assigned_[step]) unexamined_.insert(variable);
}

void Cycles::freeze(VariableId variable) {
  is_frozen_[levels_.level_of(variable)] = true;
  projected_ = {};
  for (const StepId step : is_confined_ ? steps_ : readers_[variable]) {
    if (conditions_[step] == Functions::kFalse) continue;
    for (const auto& [written, value] : assigned_[step]) unexamined_.insert(written);
  }
}

bool Cycles::confine_to(const Set& set) {
  is_confined_ = true;
  const std::vector<bool> was_frozen = is_frozen_;
  const auto was_left = std::ranges::count(conditions_, Functions::kFalse);
  std::unordered_map<NodeId, Function> known;
  // Held, so that no node in `known` is freed and used again.
  std::vector<Set> sources;
  for (const StepId step : steps_) {
    if (conditions_[step] == Functions::kFalse) continue;
    narrow(step, frozen_part(sources.emplace_back(encoding_.where(set, may_repeat(step))).node(), known));
  }
  settle();
  return was_frozen != is_frozen_ || was_left != std::ranges::count(conditions_, Functions::kFalse);
}

Function Cycles::frozen_part(NodeId node, std::unordered_map<NodeId, Function>& known) {
  if (node <= 1) return Function(node);
  if (const auto found = known.find(node); found != known.end()) return found->second;
  encoding_.work.spend();
  const Level level = encoding_.sets.level(node);
  const std::span<const NodeId> children = encoding_.sets.children(node);
  Function any = Functions::kFalse;
  for (std::size_t value = 0; value < children.size(); ++value) {
    if (children[value] == 0) continue;
    Function part = frozen_part(children[value], known);
    for (const VariableId variable : encoding_.levels.variables_at(level)) {
      if (!is_frozen(variable)) continue;
      const Value wanted = encoding_.levels.value_in(variable, value);
      part = functions_.both(functions_.has_value(translator_.variable(variable), wanted), part);
    }
    any = functions_.either(any, part);
  }
  return known[node] = any;
}

Function Cycles::to_encoding(Function function) {
  const Level level = functions_.level(function);
  if (level == 0) return function;
  if (const auto found = encoded_.find(function); found != encoded_.end()) return found->second;
  const VariableId variable = levels_.variables_at(level).front();
  const std::vector<Value>& values = levels_.domains()[variable].values;
  Functions& target = encoding_.functions;
  Function result = to_encoding(functions_.cofactor(function, level, 0));
  for (std::size_t index = 1; index < values.size(); ++index) {
    const Function child = functions_.cofactor(function, level, index);
    if (child == functions_.cofactor(function, level, 0)) continue;
    const Function is_this = target.has_value(encoding_.translator.variable(variable), values[index]);
    result = target.if_else(is_this, to_encoding(child), result);
  }
  return encoded_[function] = result;
}

}  // namespace unwedge::symbolic
