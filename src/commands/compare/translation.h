#pragma once

#include <map>
#include <stdexcept>
#include <string_view>

#include "system/system.h"

namespace unwedge {

/// The expression has no meaning in the other system. what() says why.
class Untranslatable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Restates one system's expressions in another version of it. Variables and their values are matched by
/// name, and `def`s are written out as the first system has them, so two expressions that say the same
/// thing in the same way get one id.
class ExpressionTranslation {
 public:
  ExpressionTranslation(const System& from, System& to);

  /// Throws Untranslatable.
  ExprId translate(ExprId id);

 private:
  ExprId rebuild(const Expr& expr);
  VariableId counterpart(VariableId variable) const;
  ExprId read(VariableId variable);
  ExprId position_is(VariableId position, Value place);

  const System& from_;
  System& to_;
  std::map<std::string_view, VariableId> variables_;
  std::map<ExprId, ExprId> done_;
};

}  // namespace unwedge
