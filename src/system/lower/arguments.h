#pragma once

// Written types, and the arguments that must fit them.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/syntax.h"
#include "system/expression.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

/// A type that is not an array: `like` shows its kind and its enum.
struct ElementType {
  Term like;
  const syntax::Member* component = nullptr;
  std::optional<Range> range;
};

ElementType element_type_of(Draft& draft, const syntax::Expr& type, const Scope& scope);
/// Evaluates `value` in `scope`, and checks it against a type that is written in `type_scope`.
Term evaluate_as(Draft& draft, const syntax::Expr& value, const Scope& scope, const syntax::Expr& type,
                 const Scope& type_scope);
void require_within(Draft& draft, Value value, Range range, Span span);

/// The call's argument for each parameter, or null where the default applies.
std::vector<const syntax::Expr*> match_arguments(Draft& draft, const std::string& callee,
                                                 const std::vector<syntax::Parameter>& parameters,
                                                 const syntax::Expr& call);
/// Whether this calls the built-in function, which any declaration of that name hides, except from the
/// library.
bool is_builtin_call(Draft& draft, const syntax::Expr& expr, std::string_view name, const Scope& scope);

/// The parameters of a def, an action or a sequence, bound for one call.
class Arguments {
 public:
  /// `call` may be a bare path if no argument is needed.
  Arguments(Draft& draft, const Symbol& callee, const std::vector<syntax::Parameter>& parameters,
            const syntax::Expr& call, const Scope& caller);
  Arguments(const Arguments&) = delete;

  /// Where the callee is written, with the parameters added.
  const Scope& scope() const { return links_.back(); }
  std::vector<Term> terms() const;
  void change(const std::function<Term(const Term&)>& image);
  /// As they stand in the name of a `def`.
  Labels names() const;

 private:
  Draft& draft_;
  std::vector<Scope> links_;
  std::vector<Span> spans_;
};

}  // namespace unwedge::lower
