#include "system/lower/rules.h"

#include <fmt/core.h>

#include "system/lower/evaluate.h"
#include "system/lower/paths.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

/// An object may have a rule that only passes on an argument, such as `webhook.admits`. Then it is the
/// webhook that refuses.
const Block* refuser_of(Draft& draft, const Block* author, const Symbol& action, ExprId condition) {
  const Expressions& pool = draft.pool();
  const Expr& core = pool[pool[condition].op == Op::Not ? pool[condition].operands[0] : condition];
  if (author != action.block || core.op != Op::Named || core.definition() == kLive) return author;
  return draft.definition_owners[core.definition()]->block->instance;
}

}  // namespace

void add_rule(Draft& draft, const ScopedMember& scoped) {
  const auto& written = *scoped.member->as<syntax::Refuse>();
  const Scope& scope = *scoped.scope;
  const std::vector<PathTarget> actions = leaves_at(draft, written.path, scope);
  ExprId condition = draft.pool().constant(0);
  const auto read_condition = [&] { condition = condition_of(draft, written.condition, scope); };
  if (actions.empty()) {
    draft.errors.attempt_dead(read_condition);
    return;
  }
  read_condition();
  for (const PathTarget& reached : actions) {
    if (!is_action(reached.term)) fail_type(draft, written.path.span, "an action", reached.term);
    const ExprId applies = draft.pool().all({reached.condition, condition});
    if (draft.pool().constant_value(applies) == 0) continue;
    const Symbol& action = *reached.term.symbol;
    const Block& refuser = *refuser_of(draft, scope.block, action, condition);
    const std::string reason = describe(draft, scoped.member->description, scope);
    const std::string description =
        fmt::format("{} refuses {}().{}{}", refuser.path.empty() ? "A rule" : refuser.path.text(),
                    action.path().text(), reason.empty() ? "" : " ", reason);
    draft.errors.charge(written.path.span, 4 + description.size() / kBytesPerTerm);
    const RuleId rule =
        draft.system.rules.add({declared_as(action.path(), description, written.condition.span, refuser.id),
                                draft.pool().constant_value(applies) == 1, reason});
    draft.rules[&action].push_back({rule, applies});
  }
}

Draft::Refusal error_of(Draft& draft, const Symbol& action, ExprId applies) {
  const auto [rule, is_new] = draft.errors_of_actions.try_emplace(&action);
  if (is_new) {
    const auto& written = *action.declaration.as<syntax::Action>();
    const std::string description =
        fmt::format("{}() fails with {}.", action.path().text(), written.error->text);
    rule->second = draft.system.rules.add(
        {declared_as(action.path(), description, written.when->span, action.block->id)});
  }
  return {rule->second, draft.pool().negation(applies), true};
}

}  // namespace unwedge::lower
