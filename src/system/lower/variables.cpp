#include "system/lower/variables.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/limits.h"
#include "system/lower/access.h"
#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/declarations.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Form = syntax::Expr::Kind;
using Kind = Term::Kind;

Variable blank(const Symbol& symbol, const QualifiedName& name, Variable::Role role) {
  return {declared_as(name, symbol.declaration.member->description, symbol.span()), role};
}

/// The candidates of a reference, which end in none, and its type.
std::pair<const List*, TypeId> reference_type(Draft& draft, const List& among, Span span) {
  if (const auto known = draft.reference_lists.find(&among); known != draft.reference_lists.end()) {
    return known->second;
  }
  std::vector<Term> items;
  std::set<const Block*> seen;
  Type type{Type::Kind::Reference};
  const std::function<void(const List&)> gather = [&](const List& list) {
    draft.errors.charge(span, list.items.size());
    for (const Term& item : list.items) {
      if (item.kind == Kind::Choice) {
        gather(*item.list);
      } else if (item.kind != Kind::Instance) {
        if (item.kind != Kind::None && item.kind != Kind::Missing) fail_type(draft, span, "instances", item);
      } else if (seen.insert(item.block).second) {
        items.push_back({.kind = Kind::Instance, .block = item.block});
        type.members.push_back(item.block->path.text());
        type.paths.push_back(item.block->path);
      }
    }
  };
  gather(among);
  items.push_back({Kind::None});
  type.members.emplace_back("none");
  type.paths.emplace_back();
  const auto made =
      std::pair(make_list(draft, std::move(items), span), draft.system.types.add(std::move(type)));
  draft.reference_types.emplace(made.second, made.first);
  draft.reference_lists.emplace(made.first, made);
  return draft.reference_lists.emplace(&among, made).first->second;
}

/// Adds a variable that holds values like `like`. An int's range is set already.
Term add_like(Draft& draft, const Symbol& symbol, Variable variable, const Term& like, Span span) {
  Term term{like.kind, {}, like.enumeration};
  if (like.kind == Kind::Boolean) {
    variable.type = kBooleanType;
  } else if (like.kind == Kind::Integer) {
    variable.type = kIntegerType;
    if (!Range{-limits::kVariableBound, limits::kVariableBound}.contains(variable.range)) {
      draft.errors.fail(span, "limit", "a variable's range must lie within the limit of -2^31..2^31");
    }
  } else if (like.kind == Kind::Enumeration) {
    variable.type = like.enumeration->type;
  } else if (like.kind == Kind::Choice && is_reference(like)) {
    std::tie(term.list, variable.type) = reference_type(draft, *like.list, span);
  } else {
    draft.errors.fail(span, "type-mismatch", fmt::format("a variable cannot hold {}", type_phrase(like)),
                      is_reference(like) ? "a reference is declared as in 'var node in nodes = none'" : "");
  }
  if (like.kind != Kind::Integer) {
    variable.range = {
        0, like.kind == Kind::Boolean ? 1 : std::ssize(draft.system.types[variable.type].members) - 1};
  }
  term.variable = add_variable(draft, symbol, std::move(variable));
  term.expr = read(draft, *term.variable);
  return term;
}

/// Makes the variables of one `var`.
class VariableAllocator {
 public:
  VariableAllocator(Draft& draft, Symbol& symbol) : draft_(draft), symbol_(symbol) {
    if (const auto& among = symbol.declaration.as<syntax::Var>()->among) {
      const Term array = evaluate(draft, *among, symbol.block->scope);
      if (array.kind != Kind::List) fail_type(draft, among->span, "an array of instances", array);
      candidates_ = reference_type(draft, *array.list, among->span).first;
    }
  }

  Term allocate(const QualifiedName& name, const syntax::Expr* type, const syntax::Expr& initial,
                const Scope& scope) {
    const bool is_typed_array = type != nullptr && (type->kind == Form::Repeat || type->kind == Form::Slice);
    if (!is_typed_array && initial.kind != Form::Repeat && initial.kind != Form::List) {
      return allocate_one(name, type, initial, scope);
    }
    const std::size_t size = size_of(is_typed_array ? type : nullptr, initial, scope);
    std::vector<Term> items;
    for (std::size_t index = 0; index < size; ++index) {
      const bool is_indexed = initial.kind == Form::Repeat && !initial.name.text.empty();
      const Term position = integer(draft_.pool().constant(static_cast<Value>(index)));
      items.push_back(allocate(name.element(static_cast<std::uint32_t>(index)),
                               is_typed_array ? &type->operands.back() : type,
                               initial.kind == Form::Repeat ? initial.operands[1]
                               : initial.kind == Form::List ? initial.operands[index]
                                                            : initial,
                               is_indexed ? scope.with(initial.name.text, position) : scope));
    }
    return list_term(draft_, std::move(items), initial.span);
  }

 private:
  std::size_t size_of(const syntax::Expr* type, const syntax::Expr& initial, const Scope& scope) {
    std::optional<std::size_t> size;
    if (initial.kind == Form::List) size = initial.operands.size();
    if (initial.kind == Form::Repeat) size = array_size(draft_, initial.operands[0], scope);
    if (type != nullptr && type->kind == Form::Repeat) {
      const std::size_t declared = array_size(draft_, type->operands[0], scope);
      if (size.value_or(declared) == declared) return declared;
      draft_.errors.fail(initial.span, "type-mismatch",
                         fmt::format("expected an array of {}, found one of {}", declared, *size));
    }
    if (!size)
      draft_.errors.fail(symbol_.span(), "type-mismatch",
                         "an array of variables needs a size, as in [3]bool");
    return *size;
  }

  Term allocate_one(const QualifiedName& name, const syntax::Expr* type, const syntax::Expr& initial,
                    const Scope& scope) {
    std::vector<const syntax::Expr*> values;
    if (is_builtin_call(draft_, initial, "oneof", scope)) {
      for (const syntax::Expr& value : initial.operands | std::views::drop(1)) values.push_back(&value);
      if (values.empty())
        draft_.errors.fail(initial.span, "argument-count", "'oneof' needs at least one value");
    } else {
      values.push_back(&initial);
    }
    const ElementType element_type = candidates_ != nullptr
                                         ? ElementType{{.kind = Kind::Choice, .list = candidates_}}
                                     : type != nullptr ? element_type_of(draft_, *type, scope)
                                                       : ElementType{evaluate(draft_, *values[0], scope)};
    const Span type_span = type != nullptr ? type->span : initial.span;
    if (element_type.like.kind == Kind::Integer && !element_type.range) {
      draft_.errors.fail(type_span, "missing-range", "an int variable needs a range",
                         fmt::format("write it as in 'var {}: 0..3 = 0'", symbol_.name()));
    }
    Variable variable = blank(symbol_, name, Variable::Role::Data);
    variable.range = element_type.range.value_or(Range{});
    const bool is_storable = candidates_ != nullptr || element_type.like.kind <= Kind::Enumeration;
    if (is_storable) variable.initial = initial_values(values, element_type, scope);
    return add_like(draft_, symbol_, std::move(variable),
                    is_storable ? element_type.like : sample_of(element_type.like), type_span);
  }

  std::vector<Value> initial_values(const std::vector<const syntax::Expr*>& written,
                                    const ElementType& element_type, const Scope& scope) {
    std::vector<Value> values;
    std::set<Value> seen;
    for (const syntax::Expr* expr : written) {
      const Term term = evaluate_like(draft_, *expr, scope, element_type.like);
      const ExprId flat =
          candidates_ != nullptr ? index_among(draft_, *candidates_, term, expr->span) : term.expr;
      const Value value = require_constant(draft_, flat, expr->span, "an initial value");
      if (element_type.range) require_within(draft_, value, *element_type.range, expr->span);
      if (seen.insert(value).second) values.push_back(value);
    }
    return values;
  }

  Draft& draft_;
  Symbol& symbol_;
  const List* candidates_ = nullptr;
};

Term cache_of(Draft& draft, Symbol& symbol, const QualifiedName& name, Term source, Span span) {
  if (source.kind == Kind::List) {
    std::vector<Term> items;
    for (const Term& item : elements_of(draft, source, span)) {
      items.push_back(
          cache_of(draft, symbol, name.element(static_cast<std::uint32_t>(items.size())), item, span));
    }
    return read_only(list_term(draft, std::move(items), span));
  }
  if (source.kind == Kind::Instance || source.kind == Kind::None) {
    source = {
        .kind = Kind::Choice, .expr = draft.pool().constant(0), .list = make_list(draft, {source}, span)};
  }
  Variable variable = blank(symbol, name, Variable::Role::Data);
  if (source.kind == Kind::Integer) variable.range = draft.pool()[source.expr].range;
  const Term cache = add_like(draft, symbol, std::move(variable), source, span);
  const ExprId flat =
      cache.kind == Kind::Choice ? index_among(draft, *cache.list, source, span) : source.expr;
  draft.caches_of[&symbol].push_back(draft.caches.size());
  draft.caches.push_back({*cache.variable, flat, span});
  return read_only(cache);
}

void give_to_keeper(Draft& draft, Symbol& symbol, const syntax::Expr& path, const Term& variables) {
  if (symbol.block != symbol.block->instance)
    draft.errors.fail(path.span, "misplaced", "a local variable cannot be 'of' anything, since it is reset");
  const Term keeper = evaluate(draft, path, symbol.block->scope);
  if (keeper.kind == Kind::Instance) {
    symbol.keeper = keeper.block;
    keeper.block->fields.push_back(&symbol);
  } else if (keeper.kind == Kind::Process && keeper.symbol->controller != nullptr) {
    symbol.controller = keeper.symbol->controller;
    for (const VariableId variable : variables_of(variables)) {
      if (draft.system.variables[variable].initial.size() > 1)
        draft.errors.fail(symbol.span(), "misplaced",
                          "a controller's memory cannot start as 'oneof', since it is reset");
      symbol.controller->memory.push_back(variable);
    }
  } else {
    fail_type(draft, path.span, "one particular instance, or a controller", keeper);
  }
}

}  // namespace

VariableId add_variable(Draft& draft, const Symbol& owner, Variable variable) {
  if (draft.system.variables.size() >= limits::kVariables) {
    draft.errors.refuse(variable.span, "variables", limits::kVariables);
  }
  draft.errors.charge(variable.span,
                      2 + (variable.name.size() + variable.description.size()) / kBytesPerTerm);
  const bool is_local = owner.block != owner.block->instance;
  draft.variable_owners.add(is_local ? owner.block->owner : &owner);
  const VariableId id = draft.system.variables.add(std::move(variable));
  if (!draft.system.variables[id].description.empty())
    draft.described_variables.emplace(id, &owner.block->scope);
  return id;
}

ExprId read(Draft& draft, VariableId variable) {
  return draft.pool().variable(variable, draft.system.variables[variable].range);
}

ExprId equals(Draft& draft, VariableId variable, Value value) {
  const ExprId current = read(draft, variable);
  return draft.pool().binary(Op::Equal, current, draft.pool().constant(value));
}

Effect assignment(Draft& draft, VariableId variable, Value value, Span span) {
  draft.errors.charge(span);
  return {.target = variable, .expr = draft.pool().constant(value), .span = span};
}

Term declare_var(Draft& draft, Symbol& symbol) {
  const auto& var = *symbol.declaration.as<syntax::Var>();
  const Term term =
      VariableAllocator(draft, symbol)
          .allocate(symbol.path(), var.type ? &*var.type : nullptr, var.initial, symbol.block->scope);
  if (var.keeper) give_to_keeper(draft, symbol, *var.keeper, term);
  return term;
}

Term declare_states(Draft& draft, Symbol& symbol) {
  Variable variable = blank(symbol, symbol.path(), Variable::Role::State);
  variable.initial = {0};
  const Term like{Kind::Enumeration, {}, &enumeration_of(draft, *symbol.declaration.member, *symbol.block)};
  return add_like(draft, symbol, std::move(variable), like, symbol.span());
}

Term declare_mutex(Draft& draft, Symbol& symbol) {
  Variable variable = blank(symbol, symbol.path(), Variable::Role::Lock);
  variable.type = draft.system.types.add(
      {.kind = Type::Kind::Enumeration, .members = {"none"}, .paths = {QualifiedName()}});
  variable.initial = {0};
  return {.kind = Kind::Mutex, .variable = add_variable(draft, symbol, std::move(variable))};
}

Term declare_cache(Draft& draft, Symbol& symbol) {
  const auto& fields = symbol.declaration.as<syntax::Cache>()->fields;
  std::vector<Term> terms;
  std::map<std::string_view, Span> seen;
  for (const syntax::Cache::Field& field : fields) {
    const auto [first, is_first] = seen.emplace(field.name.text, field.name.span);
    if (!is_first) report_duplicate(draft, field.name, first->second);
    const QualifiedName name =
        field.name.text.empty() ? symbol.path() : symbol.path().member(field.name.text);
    terms.push_back(
        cache_of(draft, symbol, name, evaluate(draft, field.source, symbol.block->scope), field.source.span));
  }
  Term term = fields[0].name.text.empty()
                  ? terms[0]
                  : Term{.kind = Kind::Record, .list = make_list(draft, terms, symbol.span())};
  term.symbol = &symbol;
  return term;
}

std::vector<VariableId> variables_of(const Term& term) {
  if (term.variable) return {*term.variable};
  std::vector<VariableId> variables;
  for (const Term& item : term.list->items) {
    const std::vector<VariableId> inner = variables_of(item);
    variables.insert(variables.end(), inner.begin(), inner.end());
  }
  return variables;
}

}  // namespace unwedge::lower
