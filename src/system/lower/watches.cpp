#include "system/lower/watches.h"

#include <fmt/core.h>

#include <ranges>

#include "system/lower/evaluate.h"
#include "system/lower/fields.h"
#include "system/lower/functions.h"
#include "system/lower/informers.h"
#include "system/lower/objects.h"
#include "system/lower/paths.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

class WatchReader {
 public:
  WatchReader(Draft& draft, ProcessVariables& key)
      : draft_(draft), pool_(draft.pool()), key_(key), controller_(*key.controller()) {}

  void read_line(const syntax::Watch& line) {
    const Scope& scope = key_.locals->scope;
    for (const syntax::Expr& subject : line.subjects) {
      for (const PathTarget& reached : leaves_at(draft_, subject, scope)) {
        ExprId predicate = pool_.constant(1);
        if (line.predicate) {
          draft_.predicate = line.predicate->span;
          predicate =
              condition_of(draft_, *line.predicate,
                           line.binder.text.empty() ? scope : scope.with(line.binder.text, reached.term));
        }
        watch(reached.term, pool_.all({reached.condition, predicate}), subject.span);
      }
    }
  }

 private:
  using Field = CachedObject::Field;

  ExprId old(ExprId expr) { return pool_.named(kOld, expr); }

  void watch(const Term& subject, ExprId predicate, Span span) {
    if (subject.kind != Term::Kind::Instance && !subject.is_scalar())
      fail_type(draft_, span, "an object or a value to watch", subject);
    if (pool_.constant_value(predicate) == 0) return;
    if (subject.kind == Term::Kind::Instance) {
      if (controller_.symbol->path().is_within(subject.block->path)) {
        draft_.errors.fail(span, "type-mismatch",
                           "a controller cannot watch the instance that it is declared in",
                           "watch that one's variables and objects by name");
      }
      CachedObject& object = cached_object(controller_, stored_object(*subject.block));
      if (stored_variables(object).empty()) {
        draft_.errors.fail(span, "type-mismatch",
                           fmt::format("{} has no variables to watch", object.name.text()),
                           "watch the objects that are in it");
      }
      behind_flag(draft_, controller_, object);
      // Of an object that came and went while the watch was broken, nothing is heard.
      const ExprId exists = existence_of(draft_, object, span);
      return add_handler(object, pool_.any({old(exists), exists}), predicate, span);
    }
    std::map<QualifiedName, CachedObject*> objects;
    FieldRewriter(draft_, controller_, [&](CachedObject& object, const Field& field, bool) {
      objects[object.name] = &object;
      return field.live;
    })(subject.expr);
    if (objects.empty() && !pool_.constant_value(subject.expr)) {
      draft_.errors.fail(span, "type-mismatch", "this reads no object through the cache, so it has no events",
                         "a controller cannot watch its own memory, or what is in 'live'");
    }
    const ExprId changes = pool_.negation(pool_.binary(Op::Equal, old(subject.expr), subject.expr));
    for (const auto& [name, object] : objects) add_handler(*object, changes, predicate, span);
  }

  /// Go's predicates let a creation and a deletion through, so there each comparison of old with new counts
  /// as `wanted`.
  ExprId without_comparisons(ExprId id, bool wanted) {
    const Expr expr = pool_[id];
    draft_.errors.charge(controller_.symbol->span());
    if (!has_mark(pool_, id, kOld) || (expr.op == Op::Named && expr.definition() == kOld)) return id;
    if (expr.op == Op::Not) return pool_.negation(without_comparisons(expr.operands[0], !wanted));
    if (expr.op == Op::And || expr.op == Op::Or || expr.op == Op::Named || expr.op == Op::IfElse) {
      std::vector<ExprId> parts = expr.operands;
      for (ExprId& part : parts | std::views::drop(expr.op == Op::IfElse ? 1 : 0))
        part = without_comparisons(part, wanted);
      return expr.op == Op::Named ? parts[0] : pool_.apply(expr.op, parts);
    }
    bool reads_new = false;
    FieldRewriter(draft_, controller_, [&](CachedObject&, const Field& field, bool is_old) {
      reads_new = reads_new || !is_old;
      return field.live;
    })(id);
    return reads_new ? pool_.constant(wanted ? 1 : 0) : id;
  }

  void add_handler(CachedObject& object, ExprId is_event, ExprId predicate, Span span) {
    const ExprId exists = existence_of(draft_, object, span);
    const ExprId lenient = without_comparisons(predicate, true);
    const ExprId passes = pool_.if_else(pool_.binary(Op::Equal, old(exists), exists), predicate, lenient);
    const ExprId condition =
        FieldRewriter(draft_, controller_, [&](CachedObject& other, Field& field, bool is_old) {
          return &other == &object && !is_old ? field.live
                                              : read(draft_, cached_variable(draft_, controller_, field));
        })(pool_.all({is_event, passes}));
    object.handlers.push_back({condition, *key_.queued, span});

    // A start lists each object as just created.
    const ExprId on_create =
        FieldRewriter(draft_, controller_, [&](CachedObject&, const Field& field, bool is_old) {
          return is_old && field.live == exists ? pool_.constant(0) : field.live;
        })(lenient);
    controller_.queued_at_start[*key_.queued].push_back(pool_.all({exists, on_create}));
  }

  Draft& draft_;
  Expressions& pool_;
  ProcessVariables& key_;
  Controller& controller_;
};

}  // namespace

void add_watches(Draft& draft, ProcessVariables& key) {
  Controller& controller = *key.controller();
  bool has_watches = false;
  for (const syntax::Member& member : controller.written().body) {
    const auto* line = member.as<syntax::Watch>();
    if (line == nullptr) continue;
    has_watches = true;
    draft.errors.attempt([&] { WatchReader(draft, key).read_line(*line); });
  }
  if (!has_watches) controller.queued_at_start[*key.queued].push_back(draft.pool().constant(1));
}

}  // namespace unwedge::lower
