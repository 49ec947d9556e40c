#include "system/lower/access.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/declarations.h"
#include "system/lower/evaluate.h"
#include "system/lower/functions.h"
#include "system/lower/names.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Form = syntax::Expr::Kind;
using Kind = Term::Kind;

[[noreturn]] void fail_member(Draft& draft, const std::string& owner, const syntax::Name& name,
                              const std::vector<std::string>& known) {
  draft.errors.fail(names::unknown_member(name, owner, known));
}

Term member_of_block(Draft& draft, Block& block, const std::string& owner, const syntax::Name& name,
                     std::vector<std::string> known = {}) {
  if (Symbol* symbol = find_in(draft, block, name.text)) return value_of(draft, *symbol, name.span);
  draft.errors.fail(names::unknown_member(name, owner, *block.declared, std::move(known)));
}

Term member_of_process(Draft& draft, const ProcessVariables& process_vars, const syntax::Name& name) {
  Expressions& pool = draft.pool();
  if (name.text == "done") return boolean(read(draft, process_vars.done));
  if (name.text == "idle" && process_vars.queued) {
    return boolean(pool.all(
        {equals(draft, process_vars.position, 0), pool.negation(read(draft, *process_vars.queued))}));
  }
  return member_of_block(draft, *process_vars.locals, "the process " + process_vars.symbol->name(), name,
                         {process_vars.queued ? "idle" : "done"});
}

Term member_of_controller(Draft& draft, const Controller& controller, const syntax::Name& name) {
  if (name.text == "running") return boolean(read(draft, controller.running));
  if (name.text != "idle")
    fail_member(draft, "the controller " + controller.symbol->name(), name, {"idle", "running"});
  std::vector<ExprId> parts = {read(draft, controller.running)};
  for (const ProcessVariables* key : controller.keys)
    parts.push_back(member_of_process(draft, *key, name).expr);
  draft.errors.charge(name.span, parts.size());
  return boolean(draft.pool().all(parts));
}

/// That of each element. Arrays among them are joined.
Term member_of_each(Draft& draft, const Term& array, const syntax::Name& name) {
  const Term& sample = array.list->sample;
  if (sample.kind != Kind::Instance && sample.kind != Kind::Missing)
    draft.errors.fail(names::member_of_array(name));
  std::vector<Term> members;
  bool is_joined = false;
  for (const Term& element : elements_of(draft, array, name.span)) {
    const Term member = collapse(draft, member_of(draft, element, name), name.span);
    is_joined = member.kind == Kind::List;
    if (is_joined) {
      std::ranges::copy(elements_of(draft, member, name.span), std::back_inserter(members));
    } else {
      members.push_back(member);
    }
  }
  const Term list = list_term(draft, std::move(members), name.span);
  draft.lists.back().is_joined = is_joined;
  return list;
}

Term member_of_record(Draft& draft, const Term& record, const syntax::Name& name) {
  std::vector<std::string> known;
  for (const auto& field : record.symbol->declaration.as<syntax::Cache>()->fields) {
    if (field.name.text == name.text) return record.list->items[known.size()];
    known.push_back(field.name.text);
  }
  fail_member(draft, "the cache " + record.symbol->name(), name, known);
}

Term fixed_member(Draft& draft, const Term& owner, const syntax::Name& name) {
  switch (owner.kind) {
    case Kind::Instance:
      return member_of_block(draft, *owner.block, owner.block->component->name.text, name);
    case Kind::Process:
      if (owner.symbol->controller != nullptr)
        return member_of_controller(draft, *owner.symbol->controller, name);
      return member_of_process(draft, *owner.symbol->process_vars, name);
    case Kind::Record:
      return member_of_record(draft, owner, name);
    case Kind::Mutex:
      if (name.text != "held") fail_member(draft, "a mutex", name, {"held"});
      return boolean(draft.pool().negation(equals(draft, *owner.variable, 0)));
    case Kind::None:
      draft.errors.fail(name.span, "always-none", fmt::format("'{}' is read through none", name.text),
                        "test it first, as in 'x != none && x.ready'");
    case Kind::List:
      return member_of_each(draft, owner, name);
    case Kind::Boolean:
    case Kind::Integer:
    case Kind::Enumeration:
    case Kind::Duration:
    case Kind::String:
    case Kind::Choice:
    case Kind::Missing:
    case Kind::Callable:
    case Kind::Type:
      break;
  }
  if (owner.kind != Kind::Type || owner.enumeration == nullptr)
    fail_member(draft, type_phrase(owner), name, {});
  const auto member = owner.enumeration->values.find(name.text);
  if (member == owner.enumeration->values.end()) {
    fail_member(draft, owner.enumeration->name, name, draft.system.types[owner.enumeration->type].members);
  }
  return {Kind::Enumeration, draft.pool().constant(member->second), owner.enumeration};
}

const std::vector<Term>& items_of(Draft& draft, const Term& array, Span span) {
  if (array.kind != Kind::List) fail_type(draft, span, "an array", array);
  return array.list->items;
}

Term call_def(Draft& draft, Symbol& symbol, const syntax::Expr& expr, const Scope& scope) {
  const auto& def = *symbol.declaration.as<syntax::Def>();
  const Arguments arguments(draft, symbol, *def.parameters, expr, scope);
  const auto key = std::pair(&symbol, arguments.terms());
  if (const auto known = draft.called.find(key); known != draft.called.end()) return known->second;
  const CycleGuard cycle_guard(draft, symbol, expr.span);
  const Term term = define(draft, symbol, symbol.path().with_arguments(arguments.names()), arguments.scope());
  return draft.called.emplace(key, term).first->second;
}

void collect_free_names(const syntax::Expr& expr, std::vector<std::string_view>& bound,
                        std::set<std::string_view>& names) {
  if (expr.kind == Form::Name && std::ranges::count(bound, expr.name.text) == 0) names.insert(expr.name.text);
  if (expr.kind != Form::All && expr.kind != Form::Exists && expr.kind != Form::Count) {
    for (const syntax::Expr& operand : expr.operands) collect_free_names(operand, bound, names);
    return;
  }
  collect_free_names(expr.operands[0], bound, names);
  bound.push_back(expr.name.text);
  collect_free_names(expr.operands[1], bound, names);
  bound.pop_back();
}

/// All that a quantifier's body can depend on, so that the instances of a fleet share one result.
std::vector<Term> context_of(Draft& draft, const syntax::Expr& quantifier, const Scope& scope) {
  const auto [known, is_new] = draft.free_names.try_emplace(&quantifier);
  if (is_new) {
    std::vector<std::string_view> bound = {quantifier.name.text};
    collect_free_names(quantifier.operands[1], bound, known->second);
  }
  draft.errors.charge(quantifier.span, 2 * known->second.size());
  std::vector<Term> context;
  for (const std::string_view name : known->second) {
    const Referent referent = look_up(draft, name, scope);
    if (referent.bound != nullptr) {
      context.push_back(*referent.bound);
    } else if (referent.symbol != nullptr && !referent.symbol->is_open) {
      context.push_back(value_of(draft, *referent.symbol, quantifier.span));
    } else {
      context.push_back({.kind = Kind::Missing,
                         .block = name == "self" ? scope.block->instance : nullptr,
                         .symbol = referent.symbol});
    }
  }
  return context;
}

Term quantify_over(Draft& draft, const Term& array, const syntax::Expr& expr, const Scope& scope) {
  const std::vector<Term>& items = items_of(draft, array, expr.operands[0].span);
  auto key = std::pair(&expr, items.empty() ? std::vector<Term>() : context_of(draft, expr, scope));
  key.second.push_back(array);
  if (const auto known = draft.quantified.find(key); known != draft.quantified.end()) return known->second;
  std::vector<ExprId> tests;
  tests.reserve(items.size());
  for (const Term& item : items) {
    tests.push_back(condition_of(draft, expr.operands[1], scope.with(expr.name.text, item)));
  }
  const Term term = expr.kind == Form::All      ? boolean(draft.pool().all(tests))
                    : expr.kind == Form::Exists ? boolean(draft.pool().any(tests))
                                                : integer(draft.pool().count(tests));
  return draft.quantified.emplace(std::move(key), term).first->second;
}

}  // namespace

Term locate(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  if (expr.kind != Form::Member && expr.kind != Form::Index) return evaluate(draft, expr, scope);
  const ErrorLog::DepthGuard depth_guard(draft.errors, expr.span);
  const Term owner = locate(draft, expr.operands[0], scope);
  return expr.kind == Form::Member ? member_of(draft, owner, expr.name)
                                   : element_of(draft, owner, expr.operands[1], scope, expr.operands[0].span);
}

Term member_of(Draft& draft, const Term& owner, const syntax::Name& name) {
  return map_choice(draft, owner, name.span,
                    [&](const Term& each) { return fixed_member(draft, each, name); });
}

Term element_of(Draft& draft, const Term& array, const syntax::Expr& index, const Scope& scope, Span span) {
  const ExprId position = evaluate_like(draft, index, scope, integer({})).expr;
  const auto fixed = draft.pool().constant_value(position);
  return map_choice(draft, array, span, [&](const Term& each) {
    const std::vector<Term>& items = items_of(draft, each, span);
    if (each.list->is_joined) {
      draft.errors.fail(span, "type-mismatch",
                        "these arrays are joined into one, so an index would be unclear",
                        "pick the element first, as in hosts[0].pods[1]");
    }
    if (items.empty() || (fixed && (*fixed < 0 || *fixed >= std::ssize(items)))) {
      if (array.kind == Kind::Choice) return Term{Kind::Missing};
      draft.errors.fail(index.span, "out-of-range",
                        fixed ? fmt::format("the index {} is outside an array of {}", *fixed, items.size())
                              : "this indexes an empty array");
    }
    Term element = fixed ? items[*fixed] : Term{.kind = Kind::Choice, .expr = position, .list = each.list};
    element.read_only = element.read_only || each.read_only;
    return element;
  });
}

std::vector<Term> elements_of(Draft& draft, const Term& array, Span span) {
  if (array.kind == Kind::Choice && array.list->sample.kind == Kind::List) {
    draft.errors.fail(span, "not-constant", "this array must not depend on the state");
  }
  std::vector<Term> items = items_of(draft, array, span);
  draft.errors.charge(span, items.size());
  for (Term& item : items) item.read_only = item.read_only || array.read_only;
  return items;
}

Term call(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const syntax::Expr& callee = expr.operands[0];
  if (const std::optional<Term> result = call_built_in(draft, expr, scope)) return *result;
  return map_choice(draft, locate(draft, callee, scope), expr.span, [&](const Term& each) {
    if (each.kind != Kind::Callable || each.symbol->declaration.as<syntax::Def>() == nullptr) {
      if (each.kind == Kind::Type && each.enumeration == nullptr) {
        draft.errors.fail(callee.span, "type-mismatch", "an instance cannot be made inside an expression",
                          "declare it first, as in 'node = Node()', and pass its name");
      }
      fail_type(draft, callee.span, "a def with parameters", each);
    }
    return call_def(draft, *each.symbol, expr, scope);
  });
}

Term quantify(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  return map_choice(draft, evaluate(draft, expr.operands[0], scope), expr.span,
                    [&](const Term& array) { return quantify_over(draft, array, expr, scope); });
}

}  // namespace unwedge::lower
