#include "system/lower/expand.h"

#include "system/lower/access.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/options.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

class Expander {
 public:
  explicit Expander(Draft& draft) : draft_(draft) {}

  /// `around` gives the members their scope, origin and labels.
  void walk(const syntax::Members& members, ScopedMember around) {
    for (const syntax::Member& member : members) {
      const ErrorLog::DepthGuard depth_guard(draft_.errors, member.name.span);
      around.member = &member;
      draft_.errors.attempt([&] { visit(around); });
    }
  }

  std::vector<ScopedMember> take() { return std::move(scoped_); }

 private:
  void visit(const ScopedMember& at) {
    const syntax::Member& member = *at.member;
    Block& block = *at.scope->block;
    if (const auto* import = member.as<syntax::Import>()) {
      if (imported_.insert(import->file).second) walk(draft_.program.files[import->file.index].members, at);
    } else if (const auto* branch = member.as<syntax::If>()) {
      const bool outcome = at.scope->binder.empty()
                               ? decide(draft_, block, branch->condition)
                               : constant_condition(draft_, branch->condition, *at.scope);
      walk(outcome ? branch->body : branch->otherwise, at);
    } else if (const auto* each = member.as<syntax::For>()) {
      const syntax::Expr& domain = each->binder.domain;
      std::size_t index = 0;
      for (const Term& element : elements_of(draft_, evaluate(draft_, domain, *at.scope), domain.span)) {
        walk(each->body, {nullptr, draft_.keep(at.scope->with(each->binder.name.text, element)),
                          at.from_scenario, add_label(draft_, at.labels, element, index++)});
      }
    } else if (member.is<syntax::Instance>()) {
      Symbol& symbol = *find_in(draft_, block, member.name.text);
      const Term term = value_of(draft_, symbol, symbol.span());
      if (term.kind == Term::Kind::Instance) return enter(*term.block);
      for (const Term& element : term.list->items) enter(*element.block);
    } else if (!member.is<syntax::Scenario>() &&
               !(member.is<syntax::Expect>() && member.span.file != FileId(0))) {
      std::size_t bytes = 0;
      for (const QualifiedName& label : at.labels) bytes += label.text().size() + 2;
      draft_.errors.charge(member.name.span, 1 + bytes / kBytesPerTerm);
      if (names::is_controller(member)) add_controller(*find_in(draft_, block, member.name.text));
      scoped_.push_back(at);
    }
  }

  /// It counts as an instance, so that reports give it a lane of its own.
  void add_controller(Symbol& symbol) {
    value_of(draft_, symbol, symbol.span());
    const std::string description =
        describe(draft_, symbol.declaration.member->description, symbol.block->scope);
    symbol.controller->id = draft_.system.instances.add(
        {declared_as(symbol.path(), description, symbol.span(), symbol.block->id), "controller"});
  }

  void enter(Block& block) {
    const Symbol& symbol = *block.owner;
    const auto& component = *block.component->as<syntax::Component>();
    const std::string& own = symbol.declaration.member->description;
    block.id = draft_.system.instances.add(
        {declared_as(block.path,
                     describe(draft_, own.empty() ? block.component->description : own, block.scope),
                     symbol.span(), symbol.block->id),
         block.component->name.text});
    // An argument that nothing uses must still be right.
    for (const syntax::Parameter& parameter : component.parameters) {
      draft_.errors.attempt(
          [&] { value_of(draft_, *find_in(draft_, block, parameter.name.text), parameter.name.span); });
    }
    walk(component.body, {nullptr, &block.scope});
  }

  Draft& draft_;
  std::vector<ScopedMember> scoped_;
  std::set<FileId> imported_;
};

}  // namespace

void open_file(Draft& draft, const syntax::Member* scenario) {
  draft.system.types.add({Type::Kind::Boolean});
  draft.system.types.add({Type::Kind::Integer});
  draft.system.instances.add({});
  std::vector<const syntax::Members*> bodies = {&draft.program.files.front().members};
  if (scenario != nullptr) {
    bodies.push_back(&scenario->as<syntax::Scenario>()->body);
    read_scenario_settings(draft, *bodies.back());
  }
  add_block(draft, declarations_of(draft, bodies), nullptr, {});
}

std::vector<ScopedMember> expand(Draft& draft, const syntax::Member* scenario) {
  Expander expander(draft);
  const Scope* scope = &draft.blocks.front().scope;
  expander.walk(draft.program.files.front().members, {nullptr, scope});
  if (scenario != nullptr) expander.walk(scenario->as<syntax::Scenario>()->body, {nullptr, scope, true});
  return expander.take();
}

}  // namespace unwedge::lower
