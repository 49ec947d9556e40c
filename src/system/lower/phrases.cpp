#include "system/lower/phrases.h"

#include "system/lower/evaluate.h"
#include "system/lower/paths.h"
#include "system/lower/wording.h"
#include "system/phrasebook.h"

namespace unwedge::lower {
namespace {

using SayKind = syntax::Say::Kind;

bool names_the_activity(const syntax::Say& say, const Scope& scope) {
  return say.is_about_self() && scope.block->instance->component == nullptr;
}

bool names_instances(const Term& term) {
  return term.kind == Term::Kind::Instance || term.kind == Term::Kind::List;
}

/// As `describe` does, but an instance that has no noun stands between backticks.
std::string phrase_of(Draft& draft, const std::string& written, const Scope& scope) {
  std::string text;
  for_each_piece(draft, written, scope, [&](const std::string& piece, const Term* filled) {
    if (filled == nullptr || filled->kind != Term::Kind::Instance) {
      text += piece;
    } else {
      text += draft.nouns.contains(filled->block) ? noun_of(draft, *filled->block) : "`" + piece + "`";
    }
  });
  return text;
}

void add_noun(Draft& draft, const ScopedMember& scoped) {
  const auto& say = *scoped.member->as<syntax::Say>();
  if (say.kind != SayKind::Subject || names_the_activity(say, *scoped.scope) || say.opposite) return;
  if (!names_instances(evaluate(draft, say.subject, *scoped.scope))) return;
  for (const PathTarget& target : leaves_at(draft, say.subject, *scoped.scope)) {
    if (target.term.kind != Term::Kind::Instance)
      fail_type(draft, say.subject.span, "an instance", target.term);
    // Whoever uses a component knows best what to call it.
    const int rank = !draft.program.sources->is_built_in(scoped.member->span.file) ? 2
                     : say.is_about_self()                                         ? 0
                                                                                   : 1;
    const auto [noun, is_first] = draft.nouns.try_emplace(target.term.block);
    if (is_first || rank >= noun->second.rank) noun->second = {say.text, scoped.scope, rank};
  }
}

void add_subject(Draft& draft, const ScopedMember& scoped, const std::string& text) {
  const auto& say = *scoped.member->as<syntax::Say>();
  const Scope& scope = *scoped.scope;
  Phrasebook& book = *draft.phrasebook;
  if (names_the_activity(say, scope)) {
    if (scoped.from_scenario || book.activity.empty()) book.activity = text;
  } else if (say.opposite || !names_instances(evaluate(draft, say.subject, scope))) {
    const ExprId condition = condition_of(draft, say.subject, scope);
    if (!draft.pool().constant_value(condition))
      book.conditions.push_back({condition, text, phrase_of(draft, say.opposite.value_or(""), scope)});
  }
}

void add_phrase(Draft& draft, const ScopedMember& scoped) {
  const auto& say = *scoped.member->as<syntax::Say>();
  const std::string text = phrase_of(draft, say.text, *scoped.scope);
  if (say.kind == SayKind::Subject) return add_subject(draft, scoped, text);
  for (const StepTarget& target : steps_at(draft, say.subject, *scoped.scope)) {
    if (say.kind == SayKind::Step) {
      draft.phrasebook->runs[target.step] = text;
    } else {
      draft.phrasebook->risks[target.step] = {say.kind == SayKind::Caveat ? Risk::Level::Caveat
                                              : say.kind == SayKind::Risk ? Risk::Level::Risk
                                                                          : Risk::Level::LastResort,
                                              text};
    }
  }
}

}  // namespace

void collect_nouns(Draft& draft, const std::vector<ScopedMember>& members) {
  for (const ScopedMember& scoped : members) {
    if (scoped.member->is<syntax::Say>()) draft.errors.attempt([&] { add_noun(draft, scoped); });
  }
}

void add_phrases(Draft& draft, const std::vector<ScopedMember>& members) {
  draft.phrasebook = std::make_shared<Phrasebook>();
  // The user's lines come last, and so replace the library's.
  for (const bool is_built_in : {true, false}) {
    for (const ScopedMember& scoped : members) {
      if (scoped.member->is<syntax::Say>() &&
          draft.program.sources->is_built_in(scoped.member->span.file) == is_built_in)
        draft.errors.attempt([&] { add_phrase(draft, scoped); });
    }
  }
  for (const auto& [block, noun] : draft.nouns) draft.phrasebook->nouns[block->id] = noun_of(draft, *block);
}

}  // namespace unwedge::lower
