#pragma once

// The rules of scope. A scope is a chain of links, innermost first, and each link is one binder or all that
// one block declares. The resolver's links carry types and lowering's carry values, so these take any
// `Scope` that has `outer`, `binder` (empty for a block), and `block` with its `declared`.

#include <string_view>
#include <vector>

#include "language/names/declarations.h"
#include "language/syntax.h"

namespace unwedge::names {

/// The innermost link that binds the name, or whose block `declares` it. Null if there is none.
template <class Scope, class Test>
const Scope* find_link(const Scope& scope, std::string_view name, const Test& declares) {
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    if (link->binder.empty() ? declares(*link->block) : link->binder == name) return link;
  }
  return nullptr;
}

/// Whether some block passes the test, trying the innermost first. No binder hides a type or a step.
template <class Scope, class Test>
bool any_block(const Scope& scope, const Test& test) {
  return find_link(scope, {}, test) != nullptr;
}

/// All that a place could see under any options, innermost first.
struct Visible {
  std::vector<std::string_view> binders;
  std::vector<const Declarations*> blocks;
};

template <class Scope>
Visible visible_from(const Scope& scope) {
  Visible visible;
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    if (link->binder.empty()) {
      visible.blocks.push_back(link->block->declared);
    } else {
      visible.binders.push_back(link->binder);
    }
  }
  return visible;
}

/// How much an expression leans on its context for a type: 0 not at all, 2 if it is only bare enum members.
/// Of two that must have one type, the one that leans less gives the other its type.
template <class Test>
int need_of_context(const syntax::Expr& expr, const Test& is_value) {
  using Form = syntax::Expr::Kind;
  if (expr.kind == Form::Name) return is_value(expr.name.text) ? 0 : 2;
  if (expr.kind == Form::Group) return need_of_context(expr.operands[0], is_value);
  if (expr.kind != Form::Conditional) return 0;
  const int first = need_of_context(expr.operands[1], is_value);
  return first == need_of_context(expr.operands[2], is_value) ? first : 1;
}

}  // namespace unwedge::names
