#include "system/lower/declarations.h"

#include <fmt/core.h>

#include "language/limits.h"
#include "system/lower/access.h"
#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/options.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Kind = Term::Kind;

Term declare_parameter(Draft& draft, const Symbol& symbol) {
  const Block& block = *symbol.block;
  const syntax::Parameter& parameter = *symbol.declaration.parameter;
  const syntax::Expr* argument =
      block.arguments[&parameter - block.component->as<syntax::Component>()->parameters.data()];
  // A library component's optional part may be of a type that the spec has not imported.
  if (parameter.defaults_to_none() && draft.program.sources->is_built_in(parameter.name.span.file) &&
      (argument == nullptr || evaluate(draft, *argument, *block.argument_scope).kind == Kind::None)) {
    return read_only({Kind::None});
  }
  return read_only(argument != nullptr
                       ? evaluate_as(draft, *argument, *block.argument_scope, parameter.type, block.scope)
                       : evaluate_as(draft, *parameter.fallback, block.scope, parameter.type, block.scope));
}

void check_nesting(Draft& draft, const Block& parent, const syntax::Member& component, Span span) {
  std::string chain = component.name.text;
  std::size_t depth = 0;
  for (const Block* outer = &parent; outer->component != nullptr; outer = outer->owner->block) {
    if (++depth >= limits::kNesting) draft.errors.refuse(span, "levels of instances", limits::kNesting);
    chain.insert(0, outer->component->name.text + " -> ");
    if (outer->component != &component) continue;
    draft.errors.fail(span, "circular", fmt::format("{} contains itself: {}", component.name.text, chain));
  }
}

Term declare_instances(Draft& draft, Symbol& symbol) {
  const syntax::Expr& value = symbol.declaration.as<syntax::Instance>()->value;
  const bool is_array = value.kind == syntax::Expr::Kind::Repeat;
  const syntax::Expr& call = is_array ? value.operands[1] : value;
  const syntax::Name& type_name = call.operands[0].name;
  const Scope& scope = symbol.block->scope;
  Symbol& type = look_up_type(draft, type_name, scope);
  const auto* component = type.declaration.as<syntax::Component>();
  if (component == nullptr) fail_type(draft, type_name.span, "a component", value_of(draft, type, call.span));
  check_nesting(draft, *symbol.block, *type.declaration.member, type_name.span);
  const auto arguments = match_arguments(draft, type.name(), component->parameters, call);
  const Declarations& declared = declarations_of(draft, {&component->body}, component->parameters);

  std::vector<Term> instances(is_array ? array_size(draft, value.operands[0], scope) : 1);
  draft.instance_count += instances.size();
  if (draft.instance_count > limits::kInstances)
    draft.errors.refuse(value.span, "instances", limits::kInstances);
  const QualifiedName path = symbol.path();
  for (std::uint32_t index = 0; index < instances.size(); ++index) {
    Block& block = add_block(draft, declared, &type.block->scope, is_array ? path.element(index) : path);
    draft.errors.charge(value.span, arguments.size() + block.path.text().size() / kBytesPerTerm);
    block.owner = &symbol;
    block.component = type.declaration.member;
    block.arguments = arguments;
    block.argument_scope =
        is_array && !value.name.text.empty()
            ? draft.keep(scope.with(value.name.text, integer(draft.pool().constant(index))))
            : &scope;
    instances[index] = {.kind = Kind::Instance, .block = &block};
  }
  return is_array ? list_term(draft, std::move(instances), value.span) : instances[0];
}

Term declare_process(Draft& draft, Symbol& symbol, const Scope& scope) {
  const auto& process = *symbol.declaration.as<syntax::Process>();
  ProcessVariables& process_vars = draft.process_vars.emplace_back(ProcessVariables{&symbol});
  symbol.process_vars = &process_vars;
  process_vars.locals = &add_locals(draft, symbol, process.body, scope);
  const QualifiedName& path = process_vars.locals->path;
  const auto add = [&](const QualifiedName& name, Variable::Role role, TypeId type, Value initial) {
    return add_variable(draft, symbol, {declared_as(name, "", symbol.span()), role, type, {0, 1}, {initial}});
  };
  process_vars.position = add(path, Variable::Role::Position, kIntegerType, 0);
  process_vars.done = add(path.member("done"), Variable::Role::Data, kBooleanType, 0);
  if (names::has_queue(*symbol.declaration.member)) {
    process_vars.queued = add(path.member("queued"), Variable::Role::Queued, kBooleanType, 1);
  }
  return {.kind = Kind::Process, .symbol = &symbol};
}

Term declare_controller(Draft& draft, Symbol& symbol) {
  Controller& controller = draft.controllers.emplace_back(Controller{&symbol});
  symbol.controller = &controller;
  const QualifiedName running = symbol.path().member("running");
  controller.running = add_variable(
      draft, symbol,
      {declared_as(running, "", symbol.span()), Variable::Role::Started, kBooleanType, {0, 1}, {1}});
  const auto add_key = [&](const Scope& scope, const Labels& labels) {
    Symbol& key = draft.symbols.emplace_back(Symbol{
        .block = symbol.block, .declaration = symbol.declaration, .controller = &controller, .key = labels});
    declare_process(draft, key, scope);
    controller.keys.push_back(key.process_vars);
  };
  const Scope& scope = symbol.block->scope;
  if (const auto& keys = controller.written().keys) {
    for (const Term& key : elements_of(draft, evaluate(draft, keys->domain, scope), keys->domain.span))
      add_key(scope.with(keys->name.text, key), add_label(draft, {}, key, controller.keys.size()));
  } else {
    add_key(scope, {});
  }
  return {.kind = Kind::Process, .symbol = &symbol};
}

}  // namespace

Term declare(Draft& draft, Symbol& symbol) {
  if (symbol.declaration.parameter != nullptr) return declare_parameter(draft, symbol);
  const syntax::Member& member = *symbol.declaration.member;
  if (member.is<syntax::Var>()) return declare_var(draft, symbol);
  if (member.is<syntax::States>()) return declare_states(draft, symbol);
  if (member.is<syntax::Mutex>()) return declare_mutex(draft, symbol);
  if (member.is<syntax::Cache>()) return declare_cache(draft, symbol);
  if (member.is<syntax::Option>()) return declare_option(draft, symbol);
  if (member.is<syntax::Instance>()) return declare_instances(draft, symbol);
  if (names::is_controller(member)) return declare_controller(draft, symbol);
  if (member.is<syntax::Process>()) return declare_process(draft, symbol, symbol.block->scope);
  if (member.is<syntax::Component>()) return {.kind = Kind::Type, .symbol = &symbol};
  if (member.is<syntax::Enum>()) {
    return {
        .kind = Kind::Type, .enumeration = &enumeration_of(draft, member, *symbol.block), .symbol = &symbol};
  }
  if (const auto* def = member.as<syntax::Def>(); def != nullptr && !def->parameters) {
    return define(draft, symbol, symbol.path(), symbol.block->scope);
  }
  return {.kind = Kind::Callable, .symbol = &symbol};
}

Term define(Draft& draft, const Symbol& symbol, const QualifiedName& name, const Scope& scope) {
  const auto& def = *symbol.declaration.as<syntax::Def>();
  const Term body =
      def.type ? evaluate_as(draft, def.body, scope, *def.type, scope) : evaluate(draft, def.body, scope);
  if (body.kind > Kind::Enumeration) return read_only(body);
  const std::string& description = symbol.declaration.member->description;
  draft.errors.charge(symbol.span(), 4 + (name.text().size() + description.size()) / kBytesPerTerm);
  const DefinitionId definition =
      draft.system.definitions.add({declared_as(name, description, symbol.span()), body.expr});
  draft.definition_owners.add(&symbol);
  draft.definition_types.add(body.kind == Kind::Enumeration ? body.enumeration->type
                             : body.kind == Kind::Boolean   ? kBooleanType
                                                            : kIntegerType);
  if (!description.empty()) draft.described_definitions.emplace(definition, draft.keep(scope));
  return read_only({body.kind, draft.pool().named(definition, body.expr), body.enumeration});
}

std::size_t array_size(Draft& draft, const syntax::Expr& size, const Scope& scope) {
  const Value value = constant_integer(draft, size, scope, "an array's size");
  if (value < 0)
    draft.errors.fail(size.span, "out-of-range", fmt::format("an array cannot have {} elements", value));
  if (value > static_cast<Value>(limits::kArraySize)) {
    draft.errors.refuse(size.span, "elements in an array", limits::kArraySize);
  }
  return static_cast<std::size_t>(value);
}

Block& add_locals(Draft& draft, Symbol& process, const syntax::Members& body, const Scope& outer) {
  draft.errors.charge(process.span(), 10);
  Block& block = add_block(draft, declarations_of(draft, {&body}), draft.keep(outer), process.path());
  block.instance = outer.block->instance;
  block.owner = &process;
  return block;
}

}  // namespace unwedge::lower
