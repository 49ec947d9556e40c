#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "explain/condition_ranking.h"
#include "explain/end_states.h"
#include "explain/tuning.h"
#include "explain/write_index.h"
#include "system/system.h"

namespace unwedge {

/// A simple condition that is false throughout an end.
struct UnmetCondition {
  ExprId condition;
  std::optional<DefinitionId> definition;  ///< The outermost `def` that it was found in.
  int price = 0;                           ///< The higher, the less natural it is to wait for it.
  bool definition_wanted = true;           ///< The truth that is wanted of that `def`.
  bool is_hopeless = false;  ///< No step of the system can make it true, whatever else is granted.
};

/// Takes false conditions apart.
class UnmetConditions {
 public:
  using Pricing = std::function<int(ExprId)>;

  UnmetConditions(const System& system, WriteIndex& writes, EndStates& end);

  /// What must come true for a condition that the end never meets: every false part of a conjunction, and
  /// the cheapest alternative of a disjunction. It is never empty.
  const std::vector<UnmetCondition>& of(ExprId condition);
  /// The same, with a surcharge on each simple condition when alternatives are compared.
  std::vector<UnmetCondition> of(ExprId condition, const Pricing& surcharge);

  /// Makes a condition cost at least this from now on. Returns whether that is news.
  bool raise(ExprId condition, int price);

  /// What the variable is a cache of, if it is one.
  std::optional<ExprId> source_of(VariableId variable);

 private:
  using Memo = std::map<ExprId, std::vector<UnmetCondition>>;
  struct Parts {
    std::vector<ExprId> conditions;
    bool needs_all = false;
  };

  const std::vector<UnmetCondition>& split(ExprId condition, const Pricing& surcharge, Memo& memo);
  std::vector<UnmetCondition> combine(Parts parts, const Pricing& surcharge, Memo& memo);
  Parts parts_of(ExprId core, bool wanted);
  std::vector<ExprId> counted_parts(const Expr& comparison, bool wanted);
  void collect_counted(ExprId id, bool more, std::vector<ExprId>& parts);
  int forecast(ExprId condition);
  ExprId settled(ExprId id);
  ExprId past_caches(ExprId id);
  ExprId with_truth(ExprId id, bool wanted) { return wanted ? id : expressions_.negation(id); }

  const System& system_;
  WriteIndex& writes_;
  Expressions& expressions_;
  EndStates& end_;
  ConditionRanking ranking_;
  Memo plain_;
  std::map<ExprId, int> least_prices_;
};

}  // namespace unwedge
