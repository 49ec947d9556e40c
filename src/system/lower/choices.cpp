#include "system/lower/choices.h"

#include <fmt/core.h>

#include "language/limits.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Kind = Term::Kind;

/// An expression that fails whenever it is evaluated.
ExprId failure(Draft& draft) {
  return draft.pool().select(draft.pool().constant(1), {draft.pool().constant(0)});
}

bool is_absent(const Term& term) {
  return term.kind == Kind::None || term.kind == Kind::Missing;
}

/// Whether the index always names an item.
bool is_total(Draft& draft, const Term& choice) {
  return Range{0, std::ssize(choice.list->items) - 1}.contains(draft.pool()[choice.expr].range);
}

ExprId select_by(Draft& draft, const Term& term, Span span, const std::function<ExprId(const Term&)>& value) {
  if (term.kind == Kind::Missing) return failure(draft);
  if (term.kind != Kind::Choice) return value(term);
  const std::vector<Term>& items = term.list->items;
  draft.errors.charge(span, items.size());
  std::vector<ExprId> choices;
  for (const Term& item : items) {
    // An index past the last choice fails by itself.
    const bool is_needless = item.kind == Kind::Missing && &item == &items.back() && items.size() > 1;
    if (!is_needless) choices.push_back(select_by(draft, item, span, value));
  }
  return draft.pool().select(term.expr, choices);
}

/// A balanced tree of tests, so that the index is not read again once an effect may have changed it.
std::vector<Effect> act_between(Draft& draft, const Term& choice, std::size_t first, std::size_t end,
                                Span span, const std::function<std::vector<Effect>(const Term&)>& act) {
  if (end - first == 1) {
    Term item = choice.list->items[first];
    item.read_only = item.read_only || choice.read_only;
    if (is_absent(item)) return {Effect{.expr = failure(draft), .span = span}};
    return item.variable ? act(item) : act_on_choice(draft, item, span, act);
  }
  const std::size_t middle = (first + end) / 2;
  const ExprId bound = draft.pool().constant(static_cast<Value>(middle));
  std::vector<Effect> test(1);
  test[0] = {std::nullopt, draft.pool().binary(Op::Less, choice.expr, bound),
             act_between(draft, choice, first, middle, span, act),
             act_between(draft, choice, middle, end, span, act), span};
  return test;
}

}  // namespace

const List* make_list(Draft& draft, std::vector<Term> items, Span span) {
  draft.errors.charge(span, 4 + 2 * items.size());
  List& list = draft.lists.emplace_back(List{std::move(items)});
  for (const Term& item : list.items) {
    if (is_absent(list.sample) && sample_of(item).kind != Kind::Missing) list.sample = sample_of(item);
    if (item.list != nullptr) list.depth = std::max(list.depth, item.list->depth + 1);
    if (item.kind == Kind::Instance || item.kind == Kind::None) {
      list.positions.emplace(item.block, list.positions.size());
    }
  }
  if (list.positions.size() != list.items.size()) list.positions.clear();
  if (list.depth > limits::kNesting) draft.errors.refuse(span, "levels of arrays", limits::kNesting);
  return &list;
}

Term list_term(Draft& draft, std::vector<Term> items, Span span) {
  return {.kind = Kind::List, .list = make_list(draft, std::move(items), span)};
}

Term map_choice(Draft& draft, const Term& term, Span span, const std::function<Term(const Term&)>& change) {
  if (term.kind != Kind::Choice) return change(term);
  const ErrorLog::DepthGuard depth_guard(draft.errors, span);
  if (is_absent(term.list->sample)) {
    draft.errors.fail(span, "always-none", "this goes through a reference that can only be none");
  }
  std::vector<Term> items;
  items.reserve(term.list->items.size());
  for (Term item : term.list->items) {
    item.read_only = item.read_only || term.read_only;
    items.push_back(is_absent(sample_of(item)) ? Term{Kind::Missing} : map_choice(draft, item, span, change));
  }
  return {.kind = Kind::Choice, .expr = term.expr, .list = make_list(draft, std::move(items), span)};
}

Term collapse(Draft& draft, const Term& term, Span span) {
  if (term.kind != Kind::Choice || !term.list->sample.is_scalar()) return term;
  const Term& sample = term.list->sample;
  const ExprId selected = select_by(draft, term, span, [&](const Term& item) {
    if (item.kind != sample.kind || item.enumeration != sample.enumeration) {
      fail_type(draft, span, type_phrase(sample) + " in every case", item);
    }
    return item.expr;
  });
  if (sample.kind == Kind::Duration || sample.kind == Kind::String) {
    draft.errors.fail(span, "not-constant", fmt::format("{} must be a constant", type_phrase(sample)));
  }
  return {sample.kind, selected, sample.enumeration};
}

std::vector<Effect> act_on_choice(Draft& draft, const Term& term, Span span,
                                  const std::function<std::vector<Effect>(const Term&)>& act) {
  if (term.kind != Kind::Choice) return act(term);
  const std::size_t size = term.list->items.size();
  draft.errors.charge(span, 4 * size);
  std::vector<Effect> effects = act_between(draft, term, 0, size, span, act);
  if (!is_total(draft, term)) {
    const ExprId check = draft.pool().select(term.expr, std::vector(size, draft.pool().constant(1)));
    effects.insert(effects.begin(), Effect{.expr = check, .span = span});
  }
  return effects;
}

ExprId same_instance(Draft& draft, const Term& left, const Term& right, Span span) {
  Expressions& pool = draft.pool();
  if (left.kind != Kind::Choice && right.kind == Kind::Choice) return same_instance(draft, right, left, span);
  if (left.kind == Kind::Choice && !left.list->positions.empty() && is_total(draft, left)) {
    if (right.kind == Kind::Choice && right.list == left.list && is_total(draft, right)) {
      return pool.binary(Op::Equal, left.expr, right.expr);
    }
    return select_by(draft, right, span, [&](const Term& other) {
      const auto at = left.list->positions.find(other.block);
      if (at != left.list->positions.end())
        return pool.binary(Op::Equal, left.expr, pool.constant(at->second));
      return pool.constant(0);
    });
  }
  return select_by(draft, left, span, [&](const Term& one) {
    return select_by(draft, right, span,
                     [&](const Term& other) { return pool.constant(one.block == other.block ? 1 : 0); });
  });
}

ExprId index_among(Draft& draft, const List& candidates, const Term& term, Span span) {
  if (term.kind == Kind::Choice && term.list == &candidates) return term.expr;
  return select_by(draft, term, span, [&](const Term& item) {
    const auto at = candidates.positions.find(item.block);
    if (at != candidates.positions.end()) return draft.pool().constant(at->second);
    if (term.kind == Kind::Choice) return draft.pool().constant(-1);
    draft.errors.fail(
        span, "out-of-range",
        fmt::format("'{}' is not among the instances that this reference can hold", item.block->path.text()));
  });
}

}  // namespace unwedge::lower
