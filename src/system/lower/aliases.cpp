#include "system/lower/aliases.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/wording.h"

namespace unwedge::lower {

void add_aliases(Draft& draft, const std::vector<ScopedMember>& members) {
  const System& system = draft.system;
  for (const ScopedMember& scoped : members) {
    const auto* written = scoped.member->as<syntax::Alias>();
    if (written == nullptr) continue;
    const QualifiedName& owner = scoped.scope->block->path;
    const std::string former = path_text(draft, written->former);
    const Alias alias{former == "none" ? "" : owner.member(former).text(),
                      owner.member(path_text(draft, written->present)).text()};
    draft.errors.charge(written->present.span, (system.steps.size() + system.variables.size()) / 16);
    const auto is_named = [&](const Declared& each) {
      for (const QualifiedName* name = &each.path; !name->empty(); name = &name->parent()) {
        if (name->text() == alias.present) return true;
      }
      return false;
    };
    if (!draft.errors.any() && std::ranges::none_of(system.steps, is_named) &&
        std::ranges::none_of(system.variables, is_named)) {
      draft.errors.report(written->present.span, "unknown-name",
                          fmt::format("nothing is named '{}'", alias.present),
                          "an alias is written 'alias former = present'");
    }
    draft.system.aliases.push_back(alias);
  }
}

}  // namespace unwedge::lower
