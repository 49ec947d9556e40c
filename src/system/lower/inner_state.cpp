#include "system/lower/inner_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

/// Finds what in a component's text assigns one of its variables.
struct AssignmentFinder {
  const Block& instance;
  const std::string& variable;
  const syntax::Expr& value;  ///< An assignment of the other bool does not count.

  bool is_assigned_by(const syntax::Effect& effect) const {
    const syntax::Expr* subject = &effect.subject;
    while (subject->kind == syntax::Expr::Kind::Index || subject->kind == syntax::Expr::Kind::Call)
      subject = subject->operands.data();
    const bool is_own = subject->kind == syntax::Expr::Kind::Name;
    if (effect.kind == syntax::Effect::Kind::Assign) {
      const bool is_opposite = value.kind == syntax::Expr::Kind::Boolean && effect.value.kind == value.kind &&
                               effect.value.value != value.value;
      return is_own && subject->name.text == variable && !is_opposite;
    }
    if (effect.kind != syntax::Effect::Kind::Call)
      return is_assigned_by(effect.body) || is_assigned_by(effect.otherwise);
    const auto callee = instance.declared->by_name.find(subject->name.text);
    if (!is_own || callee == instance.declared->by_name.end()) return false;
    const auto* action = callee->second.front().as<syntax::Action>();
    return follows_calls && action != nullptr && is_assigned_by(action->effects);
  }

  bool is_assigned_by(const std::vector<syntax::Effect>& effects) const {
    return std::ranges::any_of(effects, [&](const syntax::Effect& effect) { return is_assigned_by(effect); });
  }

  bool is_assigned_by_step(const syntax::Members& members) const {
    return std::ranges::any_of(members, [&](const syntax::Member& member) {
      const auto* step = member.as<syntax::Step>();
      if (step != nullptr && step->kind != syntax::Step::Kind::Remedy &&
          ((step->to && variable == "state") || is_assigned_by(step->effects)))
        return true;
      return std::ranges::any_of(names::blocks_in(member),
                                 [&](const syntax::Members* block) { return is_assigned_by_step(*block); });
    });
  }

  bool follows_calls = true;
};

}  // namespace

void note_inner_write(Draft& draft, const syntax::Effect& assignment, VariableId variable) {
  const Symbol& owner = *draft.variable_owners[variable];
  const Sources& sources = *draft.program.sources;
  if (sources.is_built_in(assignment.span.file) || !sources.is_built_in(owner.span().file) ||
      owner.block->component == nullptr || !draft.outside_writes.insert(assignment.subject.span).second)
    return;
  const syntax::Expr* member = &assignment.subject;
  while (member->kind == syntax::Expr::Kind::Index) member = member->operands.data();
  const std::string instance = member->kind == syntax::Expr::Kind::Member
                                   ? path_text(draft, member->operands[0])
                                   : owner.block->path.text();

  AssignmentFinder finder{*owner.block, owner.name(), assignment.value};
  InnerWrite write{assignment.subject.span, owner.block->component->name.text};
  const syntax::Members& body = owner.block->component->as<syntax::Component>()->body;
  for (const syntax::Member& each : body) {
    const auto* action = each.as<syntax::Action>();
    if (action != nullptr && !each.description.empty() && finder.is_assigned_by(action->effects))
      write.actions.push_back(fmt::format("{}.{}()", instance, each.name.text));
  }
  finder.follows_calls = false;
  if (!write.actions.empty() || finder.is_assigned_by_step(body))
    draft.system.inner_writes.push_back(std::move(write));
}

}  // namespace unwedge::lower
