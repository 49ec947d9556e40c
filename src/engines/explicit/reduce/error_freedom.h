#pragma once

#include <map>
#include <optional>
#include <vector>

#include "system/system.h"

namespace unwedge {

/// A closer look than Expr::can_fail, which sees that `node != none && node.ready` cannot fail.
class ErrorFreedom {
 public:
  explicit ErrorFreedom(const System& system) : system_(system) {}

  /// True only if the expression evaluates without an error in every state.
  bool is_safe(ExprId expr);

 private:
  /// Supposes that one variable has a value which makes an index or a divisor bad.
  struct Supposition {
    VariableId variable;
    Value value = 0;
    bool meets_failure = false;
    std::map<ExprId, std::optional<Value>> known;
  };

  bool find_suppositions(ExprId id, std::map<VariableId, std::vector<Value>>& bad_values,
                         std::map<ExprId, bool>& seen) const;
  std::optional<Value> value_under(ExprId id, Supposition& supposition) const;
  std::optional<Value> compute(const Expr& expr, Supposition& supposition) const;

  const System& system_;
  std::map<ExprId, bool> safe_;
};

}  // namespace unwedge
