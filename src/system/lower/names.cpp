#include "system/lower/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/declarations.h"
#include "system/lower/evaluate.h"

namespace unwedge::lower {
namespace {

bool is_type(const Declaration& declaration) {
  return declaration.member != nullptr && declaration.member->is<syntax::Enum, syntax::Component>();
}

/// Visits every declaration that the scope could see under any options.
void for_each_visible(Draft& draft, Span span, const Scope& scope,
                      const std::function<void(Block&, const Declaration&)>& visit) {
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    if (!link->binder.empty()) continue;
    draft.errors.charge(span, link->block->layout->names.size());
    for (const auto& [name, declarations] : link->block->layout->names) {
      for (const Declaration& declaration : declarations) visit(*link->block, declaration);
    }
  }
}

Term member_term(Draft& draft, const Enumeration& enumeration, std::string_view name) {
  return {Term::Kind::Enumeration, draft.pool().constant(enumeration.values.find(name)->second),
          &enumeration};
}

/// The enums in sight that have such a member.
std::vector<const Enumeration*> enums_with(Draft& draft, const syntax::Name& name, const Scope& scope) {
  std::vector<const Enumeration*> found;
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    Block& block = *link->block;
    const auto listing = block.layout->listing.find(name.text);
    if (!link->binder.empty() || listing == block.layout->listing.end()) continue;
    draft.errors.charge(name.span, listing->second.size());
    for (const auto& [type, declaration] : listing->second) {
      const Enumeration* enumeration = &enumeration_of(draft, *declaration.member, block);
      if (is_kept(draft, block, declaration.guard) && std::ranges::count(found, enumeration) == 0)
        found.push_back(enumeration);
    }
  }
  return found;
}

[[noreturn]] void fail_unknown(Draft& draft, const syntax::Name& name, const Scope& scope,
                               const Enumeration* wanted) {
  std::vector<std::string> names = {"true", "false", "none", "self"};
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    if (!link->binder.empty()) names.emplace_back(link->binder);
  }
  for_each_visible(draft, name.span, scope, [&](Block&, const Declaration& declaration) {
    if (declaration.name->text == name.text) fail_left_out(draft, name);
    if (!is_type(declaration)) names.push_back(declaration.name->text);
    if (const auto* members = members_of(declaration); members != nullptr && wanted == nullptr) {
      for (const syntax::Name& member : *members) names.push_back(member.text);
    }
  });
  if (wanted == nullptr) {
    draft.errors.fail(name.span, "unknown-name", fmt::format("unknown name '{}'", name.text),
                      suggest(name.text, names));
  }
  const std::vector<std::string>& members = draft.system.types[wanted->type].members;
  std::string hint = suggest(name.text, members);
  if (hint.empty()) hint = suggest(name.text, names);
  if (hint.empty()) {
    for (const std::string& member : members) hint += (hint.empty() ? "its members are " : ", ") + member;
  }
  draft.errors.fail(name.span, "unknown-name",
                    fmt::format("'{}' is not a member of {}", name.text, wanted->name), hint);
}

}  // namespace

bool Referent::is_value() const {
  return bound != nullptr || (symbol != nullptr && !is_type(symbol->declaration));
}

CycleGuard::CycleGuard(Draft& draft, Symbol& symbol, Span use)
    : draft_(draft), symbol_(symbol), depth_guard_(draft.errors, use) {
  if (symbol.is_open) fail_circular(draft, symbol, use);
  symbol.is_open = true;
  draft.open_symbols.push_back(&symbol);
}

CycleGuard::~CycleGuard() {
  symbol_.is_open = false;
  draft_.open_symbols.pop_back();
}

bool decide(Draft& draft, Block& block, const syntax::Expr& condition) {
  auto& [resolution, outcome] = block.conditions[&condition];
  if (resolution == Resolution::Finished) return outcome;
  if (resolution == Resolution::Failed) throw Abandoned();
  if (resolution == Resolution::Started) {
    draft.errors.fail(condition.span, "circular", "this condition depends on a name that it guards");
  }
  resolution = Resolution::Started;
  try {
    outcome = constant_condition(draft, condition, block.scope);
  } catch (const Abandoned&) {
    resolution = Resolution::Failed;
    throw;
  }
  resolution = Resolution::Finished;
  return outcome;
}

bool is_kept(Draft& draft, Block& block, const Guard* guard) {
  if (guard == nullptr) return true;
  const ErrorLog::DepthGuard depth_guard(draft.errors, guard->condition->span);
  return is_kept(draft, block, guard->outer) && decide(draft, block, *guard->condition) == guard->outcome;
}

Symbol* find_in(Draft& draft, Block& block, std::string_view name) {
  if (const auto known = block.symbols.find(name); known != block.symbols.end()) return known->second;
  const auto declared = block.layout->names.find(name);
  if (declared == block.layout->names.end()) return nullptr;
  Symbol* symbol = nullptr;
  for (const Declaration& declaration : declared->second) {
    if (!is_kept(draft, block, declaration.guard)) continue;
    if (symbol == nullptr) {
      draft.errors.charge(declaration.name->span, 2);
      symbol = &draft.symbols.emplace_back(Symbol{&block, declaration});
    } else if (declaration.name != symbol->declaration.name) {
      report_duplicate(draft, *declaration.name, symbol->span());
      symbol->resolution = Resolution::Failed;
    }
  }
  return block.symbols.emplace(declared->first, symbol).first->second;
}

Referent look_up(Draft& draft, std::string_view name, const Scope& scope) {
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    if (!link->binder.empty()) {
      if (link->binder == name) return {.bound = &link->bound};
    } else if (Symbol* symbol = find_in(draft, *link->block, name)) {
      return {.symbol = symbol};
    }
  }
  return {};
}

Symbol& look_up_type(Draft& draft, const syntax::Name& name, const Scope& scope) {
  for (const Scope* link = &scope; link != nullptr; link = link->outer) {
    Symbol* symbol = link->binder.empty() ? find_in(draft, *link->block, name.text) : nullptr;
    if (symbol != nullptr && symbol->resolution == Resolution::Failed && !symbol->is_open) throw Abandoned();
    if (symbol != nullptr && is_type(symbol->declaration)) return *symbol;
  }
  std::vector<std::string> names = {"bool", "int", "duration", "string"};
  for_each_visible(draft, name.span, scope, [&](Block&, const Declaration& declaration) {
    if (!is_type(declaration)) return;
    if (declaration.name->text == name.text) fail_left_out(draft, name);
    names.push_back(declaration.name->text);
  });
  draft.errors.fail(name.span, "unknown-type", fmt::format("there is no component or enum '{}'", name.text),
                    suggest(name.text, names));
}

Term value_of(Draft& draft, Symbol& symbol, Span use) {
  if (symbol.resolution == Resolution::Finished) return symbol.term;
  if (symbol.resolution == Resolution::Failed) throw Abandoned();
  const CycleGuard cycle_guard(draft, symbol, use);
  try {
    symbol.term = declare(draft, symbol);
  } catch (const Abandoned&) {
    symbol.resolution = Resolution::Failed;
    throw;
  }
  symbol.resolution = Resolution::Finished;
  return symbol.term;
}

Term resolve(Draft& draft, const syntax::Name& name, const Scope& scope, const Enumeration* wanted) {
  const Referent referent = look_up(draft, name.text, scope);
  if (wanted != nullptr && wanted->values.contains(name.text)) {
    if (!referent.is_value()) return member_term(draft, *wanted, name.text);
    draft.errors.fail(name.span, "ambiguous-name",
                      fmt::format("'{}' is both a value and a member of {}", name.text, wanted->name),
                      "rename one of them");
  }
  if (referent.bound != nullptr) return *referent.bound;
  if (referent.symbol != nullptr) return value_of(draft, *referent.symbol, name.span);
  if (name.text == "none") return {Term::Kind::None};
  if (name.text == "self" && scope.block->instance->component != nullptr) {
    return {.kind = Term::Kind::Instance, .block = scope.block->instance};
  }
  const std::vector<const Enumeration*> enums =
      wanted == nullptr ? enums_with(draft, name, scope) : std::vector<const Enumeration*>();
  if (enums.empty()) fail_unknown(draft, name, scope, wanted);
  if (enums.size() == 1) return member_term(draft, *enums[0], name.text);
  draft.errors.fail(
      name.span, "ambiguous-name",
      fmt::format("'{}' is a member of both {} and {}", name.text, enums[0]->name, enums[1]->name),
      fmt::format("give the type, or write {}.{}", enums[1]->name, name.text));
}

const Enumeration& enumeration_of(Draft& draft, const syntax::Member& member, const Block& block) {
  const auto [known, is_new] = draft.enumerations.try_emplace(&member);
  Enumeration& enumeration = known->second;
  if (!is_new) return enumeration;
  const bool is_of_component = member.is<syntax::States>() && block.component != nullptr;
  enumeration.name = is_of_component ? block.component->name.text + ".state" : member.name.text;
  Type type{Type::Kind::Enumeration};
  const std::vector<syntax::Name>& names = *members_of({.member = &member});
  for (const syntax::Name& name : names) {
    const auto [first, is_first] = enumeration.values.emplace(name.text, type.members.size());
    if (!is_first) report_duplicate(draft, name, names[first->second].span);
    type.members.push_back(name.text);
  }
  enumeration.type = draft.system.types.add(std::move(type));
  return enumeration;
}

const Layout& layout_of(Draft& draft, const syntax::Members& body,
                        const std::vector<syntax::Parameter>& parameters) {
  const auto [known, is_new] = draft.layouts.try_emplace(&body);
  if (is_new) {
    for (const syntax::Parameter& parameter : parameters) {
      known->second.names[parameter.name.text].push_back({&parameter.name, nullptr, &parameter});
    }
    lay_out(draft.program, {&body}, known->second, draft.errors);
  }
  return known->second;
}

Block& add_block(Draft& draft, const Layout& layout, const Scope* outer, QualifiedName path) {
  Block& block = draft.blocks.emplace_back();
  block.scope = {outer, &block};
  block.layout = &layout;
  block.path = std::move(path);
  block.instance = &block;
  return block;
}

void fail_circular(Draft& draft, const Symbol& symbol, Span use) {
  const auto full_name = [](const Symbol& link) { return link.path().text(); };
  std::string chain;
  for (auto at = std::ranges::find(draft.open_symbols, &symbol); at != draft.open_symbols.end(); ++at) {
    chain += full_name(**at) + " -> ";
  }
  draft.errors.fail(use, "circular",
                    fmt::format("'{}' depends on itself: {}{}", symbol.name(), chain, full_name(symbol)));
}

void fail_left_out(Draft& draft, const syntax::Name& name) {
  draft.errors.fail(name.span, "left-out",
                    fmt::format("'{}' is declared in an 'if' that these options leave out", name.text));
}

void report_duplicate(Draft& draft, const syntax::Name& name, Span first) {
  const Location at = draft.program.sources->locate(first);
  draft.errors.report(name.span, "duplicate-name", fmt::format("'{}' is declared twice", name.text),
                      fmt::format("the other is at {}:{}:{}", at.file, at.line, at.column));
}

}  // namespace unwedge::lower
