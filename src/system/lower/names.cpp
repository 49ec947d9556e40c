#include "system/lower/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/declarations.h"
#include "system/lower/evaluate.h"

namespace unwedge::lower {
namespace {

/// For a diagnostic, which looks at every name in sight.
names::Visible visible_at(Draft& draft, Span span, const Scope& scope) {
  names::Visible visible = names::visible_from(scope);
  for (const Declarations* block : visible.blocks) draft.errors.charge(span, block->by_name.size());
  return visible;
}

Term member_term(Draft& draft, const Enumeration& enumeration, std::string_view name) {
  return {Term::Kind::Enumeration, draft.pool().constant(enumeration.values.find(name)->second),
          &enumeration};
}

/// The enums in sight that have such a member.
std::vector<const Enumeration*> enums_with(Draft& draft, const syntax::Name& name, const Scope& scope) {
  std::vector<const Enumeration*> found;
  names::any_block(scope, [&](Block& block) {
    const auto enums = block.declared->enums_by_member.find(name.text);
    if (enums == block.declared->enums_by_member.end()) return false;
    draft.errors.charge(name.span, enums->second.size());
    for (const auto& [type, declaration] : enums->second) {
      const Enumeration* enumeration = &enumeration_of(draft, *declaration.member, block);
      if (is_kept(draft, block, declaration.branch) && std::ranges::count(found, enumeration) == 0)
        found.push_back(enumeration);
    }
    return false;
  });
  return found;
}

[[noreturn]] void fail_unknown(Draft& draft, const syntax::Name& name, const Scope& scope,
                               const Enumeration* wanted) {
  const names::Visible visible = visible_at(draft, name.span, scope);
  if (wanted == nullptr) draft.errors.fail(names::unknown_name(name, visible));
  draft.errors.fail(
      names::unknown_name(name, visible, wanted->name, draft.system.types[wanted->type].members));
}

}  // namespace

bool Referent::is_value() const {
  return bound != nullptr || (symbol != nullptr && !symbol->declaration.is_type());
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
  if (resolution == Resolution::Failed) throw AlreadyReported();
  if (resolution == Resolution::Started) {
    draft.errors.fail(condition.span, "circular", "this condition depends on a name that it guards");
  }
  resolution = Resolution::Started;
  try {
    outcome = constant_condition(draft, condition, block.scope);
  } catch (const AlreadyReported&) {
    resolution = Resolution::Failed;
    throw;
  }
  resolution = Resolution::Finished;
  return outcome;
}

bool is_kept(Draft& draft, Block& block, const names::IfBranch* branch) {
  if (branch == nullptr) return true;
  const ErrorLog::DepthGuard depth_guard(draft.errors, branch->condition->span);
  return is_kept(draft, block, branch->outer) && decide(draft, block, *branch->condition) == branch->outcome;
}

Symbol* find_in(Draft& draft, Block& block, std::string_view name) {
  if (const auto known = block.symbols.find(name); known != block.symbols.end()) return known->second;
  const auto declared = block.declared->by_name.find(name);
  if (declared == block.declared->by_name.end()) return nullptr;
  Symbol* symbol = nullptr;
  for (const Declaration& declaration : declared->second) {
    if (!is_kept(draft, block, declaration.branch)) continue;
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
  Symbol* symbol = nullptr;
  const Scope* link = names::find_link(scope, name, [&](Block& block) {
    symbol = find_in(draft, block, name);
    return symbol != nullptr;
  });
  return {link != nullptr && symbol == nullptr ? &link->bound : nullptr, symbol};
}

Symbol& look_up_type(Draft& draft, const syntax::Name& name, const Scope& scope) {
  Symbol* symbol = nullptr;
  const bool is_known = names::any_block(scope, [&](Block& block) {
    symbol = find_in(draft, block, name.text);
    if (symbol != nullptr && symbol->resolution == Resolution::Failed && !symbol->is_open)
      throw AlreadyReported();
    return symbol != nullptr && symbol->declaration.is_type();
  });
  if (!is_known) draft.errors.fail(names::unknown_type(name, visible_at(draft, name.span, scope)));
  return *symbol;
}

Term value_of(Draft& draft, Symbol& symbol, Span use) {
  if (symbol.resolution == Resolution::Finished) return symbol.term;
  if (symbol.resolution == Resolution::Failed) throw AlreadyReported();
  const CycleGuard cycle_guard(draft, symbol, use);
  try {
    symbol.term = declare(draft, symbol);
  } catch (const AlreadyReported&) {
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
  enumeration.name = names::enum_name(member, block.component);
  Type type{Type::Kind::Enumeration};
  const std::vector<syntax::Name>& names = *names::members_of({.member = &member});
  for (const syntax::Name& name : names) {
    const auto [first, is_first] = enumeration.values.emplace(name.text, type.members.size());
    if (!is_first) report_duplicate(draft, name, names[first->second].span);
    type.members.push_back(name.text);
  }
  enumeration.type = draft.system.types.add(std::move(type));
  return enumeration;
}

const Declarations& declarations_of(Draft& draft, const std::vector<const syntax::Members*>& bodies,
                                    const std::vector<syntax::Parameter>& parameters) {
  const auto [known, is_new] = draft.declarations.try_emplace(bodies.front());
  if (!is_new) return known->second;
  names::collect(draft.program, parameters, bodies, known->second,
                 [&](Span span, std::size_t work, std::size_t depth) {
                   draft.errors.charge(span, work);
                   draft.errors.check_depth(span, depth);
                 });
  return known->second;
}

Block& add_block(Draft& draft, const Declarations& declared, const Scope* outer, QualifiedName path) {
  Block& block = draft.blocks.emplace_back();
  block.scope = {outer, &block};
  block.declared = &declared;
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

void report_duplicate(Draft& draft, const syntax::Name& name, Span first) {
  const Location at = draft.program.sources->locate(first);
  draft.errors.report(name.span, "duplicate-name", fmt::format("'{}' is declared twice", name.text),
                      fmt::format("the other is at {}:{}:{}", at.file, at.line, at.column));
}

}  // namespace unwedge::lower
