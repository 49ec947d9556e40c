#include "system/lower/functions.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/access.h"
#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using InstancesByComponent = std::map<const syntax::Member*, std::vector<Term>>;

const syntax::Expr& only_argument(Draft& draft, const syntax::Expr& call, std::string_view what) {
  if (call.operands.size() == 2 && call.operands[1].kind != syntax::Expr::Kind::Labelled)
    return call.operands[1];
  draft.errors.fail(call.span, "argument-count",
                    fmt::format("'{}' takes one {}", call.operands[0].name.text, what));
}

Term length_of(Draft& draft, const syntax::Expr& array, const Scope& scope) {
  return map_choice(draft, evaluate(draft, array, scope), array.span, [&](const Term& each) {
    if (each.kind != Term::Kind::List) fail_type(draft, array.span, "an array", each);
    return integer(draft.pool().constant(std::ssize(each.list->items)));
  });
}

void gather_instances(Draft& draft, Block& block, InstancesByComponent& found) {
  std::map<Span, Symbol*> declared;
  for (const auto& [name, declarations] : block.declared->by_name) {
    const auto is_instance = [](const Declaration& each) { return each.as<syntax::Instance>() != nullptr; };
    Symbol* symbol = std::ranges::any_of(declarations, is_instance) ? find_in(draft, block, name) : nullptr;
    if (symbol != nullptr && is_instance(symbol->declaration)) declared.emplace(symbol->span(), symbol);
  }
  for (const auto& [span, symbol] : declared) {
    const Term term = value_of(draft, *symbol, span);
    for (const Term& each :
         term.kind == Term::Kind::List ? elements_of(draft, term, span) : std::vector{term}) {
      found[each.block->component].push_back(each);
      gather_instances(draft, *each.block, found);
    }
  }
}

Term instances_of(Draft& draft, const syntax::Expr& type, const Scope& scope) {
  if (type.kind != syntax::Expr::Kind::Name)
    draft.errors.fail(type.span, "type-mismatch", "expected the name of a component");
  Symbol& component = look_up_type(draft, type.name, scope);
  if (component.declaration.as<syntax::Component>() == nullptr)
    fail_type(draft, type.span, "a component", value_of(draft, component, type.span));
  if (!draft.instances) {
    InstancesByComponent found;
    gather_instances(draft, draft.blocks.front(), found);
    draft.instances.emplace();
    for (auto& [member, items] : found)
      draft.instances->emplace(member, list_term(draft, std::move(items), type.span));
  }
  const auto known = draft.instances->find(component.declaration.member);
  return known != draft.instances->end() ? known->second : list_term(draft, {}, type.span);
}

Term marked(Draft& draft, DefinitionId mark, const syntax::Expr& value, const Scope& scope) {
  Term term = evaluate(draft, value, scope);
  if ((term.is_scalar() || term.kind == Term::Kind::Choice) &&
      has_mark(draft.pool(), term.expr, mark == kLive ? kOld : kLive))
    draft.errors.fail(value.span, "misplaced", "a value cannot be both 'old' and 'live'");
  if (!term.is_scalar() && term.kind != Term::Kind::Choice) fail_type(draft, value.span, "a value", term);
  term.expr = draft.pool().named(mark, term.expr);
  term.variable.reset();
  return read_only(term);
}

}  // namespace

bool has_mark(const Expressions& pool, ExprId expr, DefinitionId mark) {
  std::set<ExprId> seen;
  for (std::vector<ExprId> open = {expr}; !open.empty();) {
    const Expr& next = pool[open.back()];
    open.pop_back();
    if (next.op == Op::Named && next.definition() == mark) return true;
    for (const ExprId operand : next.operands) {
      if (seen.insert(operand).second) open.push_back(operand);
    }
  }
  return false;
}

std::optional<Term> call_built_in(Draft& draft, const syntax::Expr& call, const Scope& scope) {
  const auto is = [&](std::string_view name) { return is_builtin_call(draft, call, name, scope); };
  if (is("oneof"))
    draft.errors.fail(call.operands[0].span, "misplaced",
                      "'oneof' can only be the initial value of a variable");
  if (is("len")) return length_of(draft, only_argument(draft, call, "array"), scope);
  if (is("instances")) return instances_of(draft, only_argument(draft, call, "component"), scope);
  if (is("possibly")) {
    const ExprId condition = condition_of(draft, only_argument(draft, call, "condition"), scope);
    return boolean(draft.pool().constant(draft.pool().constant_value(condition).value_or(1)));
  }
  if (is("live")) return marked(draft, kLive, only_argument(draft, call, "value"), scope);
  if (!is("old")) return std::nullopt;
  const std::optional<Span> predicate = draft.predicate;
  if (!predicate || predicate->file != call.span.file || call.span.begin < predicate->begin ||
      call.span.end > predicate->end) {
    draft.errors.fail(call.span, "misplaced",
                      "'old' can only stand after the 'when' of a controller's 'watches'");
  }
  return marked(draft, kOld, only_argument(draft, call, "value"), scope);
}

}  // namespace unwedge::lower
