#pragma once

// From a name to its declaration, and from a declaration to its term.

#include <string_view>
#include <vector>

#include "base/qualified_name.h"
#include "language/names/declarations.h"
#include "language/syntax.h"
#include "system/lower/draft.h"
#include "system/lower/error_log.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

/// At most one of these is set.
struct Referent {
  const Term* bound = nullptr;
  Symbol* symbol = nullptr;

  bool is_known() const { return bound != nullptr || symbol != nullptr; }
  bool is_value() const;
};

/// The block's own declaration of the name, if the options keep one.
Symbol* find_in(Draft& draft, Block& block, std::string_view name);
Referent look_up(Draft& draft, std::string_view name, const Scope& scope);
/// Passes over values, so a parameter may share its type's name. Fails if there is no such type.
Symbol& look_up_type(Draft& draft, const syntax::Name& name, const Scope& scope);
/// `use` is blamed if the declaration depends on itself.
Term value_of(Draft& draft, Symbol& symbol, Span use);
/// A bare name: a value, or a member of the wanted enum.
Term resolve(Draft& draft, const syntax::Name& name, const Scope& scope, const Enumeration* wanted);

/// The outcome of an `if` among the block's members.
bool decide(Draft& draft, Block& block, const syntax::Expr& condition);
bool is_kept(Draft& draft, Block& block, const names::IfBranch* branch);

/// The type that an `enum` or a `states` line declares.
const Enumeration& enumeration_of(Draft& draft, const syntax::Member& member, const Block& block);
/// The bodies count as one. All the instances of a component share the result.
const Declarations& declarations_of(Draft& draft, const std::vector<const syntax::Members*>& bodies,
                                    const std::vector<syntax::Parameter>& parameters = {});
Block& add_block(Draft& draft, const Declarations& declared, const Scope* outer, QualifiedName path);

[[noreturn]] void fail_circular(Draft& draft, const Symbol& symbol, Span use);
void report_duplicate(Draft& draft, const syntax::Name& name, Span first);

/// Marks a symbol as being worked out or called, for as long as it lives.
class CycleGuard {
 public:
  CycleGuard(Draft& draft, Symbol& symbol, Span use);
  CycleGuard(const CycleGuard&) = delete;
  ~CycleGuard();

 private:
  Draft& draft_;
  Symbol& symbol_;
  ErrorLog::DepthGuard depth_guard_;
};

}  // namespace unwedge::lower
