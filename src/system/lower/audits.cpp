#include "system/lower/audits.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/arguments.h"
#include "system/lower/body_tests.h"
#include "system/lower/delays.h"
#include "system/lower/evaluate.h"
#include "system/lower/paths.h"
#include "system/lower/remedy_text.h"
#include "system/lower/wording.h"
#include "system/risk.h"

namespace unwedge::lower {
namespace {

/// One `audit` line, with its arguments by name.
class AuditLine {
 public:
  AuditLine(Draft& draft, const ScopedMember& scoped)
      : audit(*scoped.member->as<syntax::Audit>()), scope(*scoped.scope), draft_(draft) {
    const auto [names, required] = names::parameters_of(audit.form);
    std::vector<syntax::Parameter> parameters;
    for (const std::string& name : names) {
      parameters.push_back({{name}});
      if (parameters.size() > required) parameters.back().fallback.emplace();
    }
    const auto matched = match_arguments(draft, audit.call.operands[0].name.text, parameters, audit.call);
    for (std::size_t index = 0; index < names.size(); ++index) arguments_[names[index]] = matched[index];
  }

  const syntax::Expr* given(const std::string& name) const {
    const auto found = arguments_.find(name);
    return found == arguments_.end() ? nullptr : found->second;
  }

  std::string text(const std::string& name, const std::string& fallback = "*") const {
    return given(name) != nullptr ? constant_string(draft_, *given(name), scope) : fallback;
  }

  std::optional<BodyTest> test(const std::string& name) const {
    if (given(name) == nullptr) return std::nullopt;
    return body_test_of(draft_, *given(name), scope);
  }

  std::chrono::nanoseconds lag() const {
    return given("lag") != nullptr ? duration_of(draft_, *given("lag"), scope) : std::chrono::nanoseconds();
  }

  RequestPattern request() const {
    if (given("by") != nullptr && given("controller") != nullptr) {
      draft_.errors.fail(given("controller")->span, "argument-count", "give 'by' or 'controller', not both");
    }
    RequestPattern request{text("verb"), text("subresource"), text("by"), text("controller", "")};
    if (given("code") != nullptr) request.code = constant_integer(draft_, *given("code"), scope, "'code'");
    request.shows = test("shows");
    request.span = audit.call.span;
    return request;
  }

  const syntax::Audit& audit;
  const Scope& scope;

 private:
  Draft& draft_;
  std::map<std::string, const syntax::Expr*> arguments_;
};

class AuditWriter {
 public:
  explicit AuditWriter(Draft& draft) : draft_(draft) {}

  AuditView take() { return std::move(view_); }

  void write(const ScopedMember& scoped) {
    using Form = syntax::Audit::Form;
    const AuditLine line(draft_, scoped);
    switch (line.audit.form) {
      case Form::Object:
      case Form::Calls:
        return bind(line);
      case Form::Presence:
        return add_presence(line);
      case Form::Field:
        return add_field(line);
      case Form::Write:
        return add_write(line);
      case Form::Answer:
        return add_answer(line);
      case Form::Refusal:
        return add_refusal(line);
      case Form::Call:
        return add_call(line);
    }
  }

  /// Passes over a remedy with binders, whose description depends on them.
  void add_remedy(const ScopedMember& scoped) {
    const syntax::Member& member = *scoped.member;
    const auto* written = member.as<syntax::Step>();
    if (written == nullptr || written->kind != syntax::Step::Kind::Remedy || !written->binders.empty() ||
        !is_command(member.description))
      return;
    const Block& block = *scoped.scope->block;
    const QualifiedName name = labelled(block.path.member(member.name.text), scoped.labels);
    const auto steps = block.steps.find(member.name.text);
    if (steps == block.steps.end()) return;
    for (const StepId id : steps->second) {
      Step& step = draft_.system.steps[id];
      if (step.path != name || step.span != member.name.span) continue;
      view_.remedies.push_back({id, pieces_of(member.description, *scoped.scope)});
      step.description = command_of(view_, view_.remedies.back());
    }
  }

 private:
  decltype(AuditedRemedy::command) pieces_of(std::string_view command, const Scope& scope) {
    decltype(AuditedRemedy::command) pieces;
    for (const CommandPiece& piece : command_pieces(draft_, command, scope)) {
      const auto bound = piece.instance != nullptr ? objects_.find(piece.instance->id) : objects_.end();
      pieces.emplace_back(piece.text, bound == objects_.end() ? std::nullopt : std::optional(bound->second));
    }
    return pieces;
  }

  static AuditedObject binding_of(const AuditLine& line, InstanceId instance) {
    const Span span = line.audit.subject.span;
    if (line.audit.form == syntax::Audit::Form::Calls) {
      return {.instance = instance,
              .resource = line.text("plugin"),
              .name = line.text("subject"),
              .span = span,
              .node = line.text("node")};
    }
    AuditedObject object{instance, line.text("resource"), line.text("name"), line.text("namespace")};
    object.span = span;
    if (auto where = line.test("where")) object.where.push_back(std::move(*where));
    return object;
  }

  void bind(const AuditLine& line) {
    const Span span = line.audit.subject.span;
    for (const InstanceId instance : instances_at(draft_, line.audit.subject, line.scope)) {
      AuditedObject object = binding_of(line, instance);
      const auto [first, is_first] =
          (object.is_calls() ? calls_ : objects_).emplace(instance, ObjectId(view_.objects.size()));
      // A spec's own line comes first, and knows better than the library's.
      if (!is_first && draft_.program.sources->is_built_in(span.file)) continue;
      if (!is_first) {
        draft_.errors.fail(span, "duplicate",
                           fmt::format("{} is bound twice", draft_.system.instances[instance].name),
                           "the other is at " + place_text(draft_, view_.objects[first->second].span));
      }
      view_.objects.add(std::move(object));
    }
  }

  std::optional<InstanceId> instance_of(const syntax::Expr& named, const Scope& scope) {
    const Term term = evaluate(draft_, named, scope);
    if (term.kind == Term::Kind::None) return std::nullopt;
    if (term.kind != Term::Kind::Instance) fail_type(draft_, named.span, "one particular instance", term);
    return term.block->id;
  }

  /// Nothing if the instance is none, or is not bound.
  std::optional<ObjectId> object_of(const AuditLine& line) {
    const std::optional<InstanceId> instance = instance_of(*line.given("object"), line.scope);
    const auto found = instance ? objects_.find(*instance) : objects_.end();
    return found == objects_.end() ? std::nullopt : std::optional(found->second);
  }

  void add_presence(const AuditLine& line) {
    const ExprId condition = condition_of(draft_, line.audit.subject, line.scope);
    std::optional<BodyTest> where = line.test("where");
    const std::optional<ObjectId> id = object_of(line);
    if (!id) return;
    AuditedObject& object = view_.objects[*id];
    if (object.presence) {
      draft_.errors.fail(line.audit.subject.span, "duplicate", "this object already has a presence",
                         "the other is at " + place_text(draft_, view_.fields[*object.presence].span));
    }
    object.presence = view_.fields.add({*id, condition, std::nullopt, line.audit.subject.span});
    object.fields.insert(object.fields.begin(), *object.presence);
    if (where) object.where.push_back(std::move(*where));
  }

  void add_field(const AuditLine& line) {
    const ExprId condition = condition_of(draft_, line.audit.subject, line.scope);
    std::optional<BodyTest> test = line.test("shows");
    if (const std::optional<ObjectId> id = object_of(line)) {
      view_.objects[*id].fields.push_back(
          view_.fields.add({*id, condition, std::move(test), line.audit.subject.span}));
    }
  }

  void add_write(const AuditLine& line) {
    const RequestPattern request = line.request();
    const std::vector<StepTarget> steps = steps_at(draft_, line.audit.subject, line.scope);
    const bool names_object = line.given("object") != nullptr;
    const std::optional<ObjectId> object = names_object ? object_of(line) : std::nullopt;
    if (names_object && !object) return;
    for (const StepTarget& reached : steps) view_.writes.push_back({reached.step, object, request});
  }

  void add_call(const AuditLine& line) {
    const RequestPattern request{.verb = line.text("method"), .span = line.audit.call.span};
    const syntax::Expr* named = line.given("instance");
    const std::optional<InstanceId> instance =
        named != nullptr ? instance_of(*named, line.scope) : std::nullopt;
    std::optional<ExprId> again;
    if (line.given("again") != nullptr) again = condition_of(draft_, *line.given("again"), line.scope);
    const std::vector<StepTarget> steps = steps_at(draft_, line.audit.subject, line.scope);
    if (named != nullptr && !instance) return;
    for (const StepTarget& reached : steps) {
      const auto found = calls_.find(instance.value_or(draft_.system.steps[reached.step].instance));
      if (found != calls_.end()) view_.writes.push_back({reached.step, found->second, request, again});
    }
  }

  void add_answer(const AuditLine& line) {
    const ExprId condition = condition_of(draft_, line.audit.subject, line.scope);
    RequestPattern request = line.request();
    const std::chrono::nanoseconds lag = line.lag();
    std::vector<StepId> via;
    if (const syntax::Expr* path = line.given("via")) {
      for (const StepTarget& reached : steps_at(draft_, *path, line.scope)) via.push_back(reached.step);
    }
    if (const auto object = object_of(line))
      view_.answers.push_back({*object, std::move(request), condition, std::nullopt, lag, std::move(via)});
  }

  void add_refusal(const AuditLine& line) {
    RequestPattern request = line.request();
    const std::chrono::nanoseconds lag = line.lag();
    const std::vector<StepTarget> steps = steps_at(draft_, line.audit.subject, line.scope);
    const std::optional<ObjectId> object = object_of(line);
    if (!object || steps.empty()) return;
    std::vector<ExprId> needs;
    for (const StepTarget& reached : steps) {
      for (const Conjunct& conjunct : draft_.system.steps[reached.step].guard) {
        if (conjunct.origin == Conjunct::Origin::Needs) needs.push_back(conjunct.condition);
      }
    }
    const ExprId held_back = draft_.pool().negation(draft_.pool().all(needs));
    view_.answers.push_back({*object, std::move(request), held_back, steps.front().step, lag});
  }

  Draft& draft_;
  AuditView view_;
  std::map<InstanceId, ObjectId> objects_;
  std::map<InstanceId, ObjectId> calls_;
};

}  // namespace

void lower_audits(Draft& draft, const std::vector<ScopedMember>& members) {
  std::vector<const ScopedMember*> lines;
  for (const ScopedMember& scoped : members) {
    if (scoped.member->is<syntax::Audit>()) lines.push_back(&scoped);
  }
  const auto binds = [](const ScopedMember* scoped) { return scoped->member->as<syntax::Audit>()->binds(); };
  if (std::ranges::none_of(lines, binds)) return;
  std::ranges::stable_partition(lines, [&](const ScopedMember* scoped) {
    return binds(scoped) && !draft.program.sources->is_built_in(scoped->member->span.file);
  });
  std::ranges::stable_partition(lines, binds);
  AuditWriter writer(draft);
  for (const ScopedMember* scoped : lines) draft.errors.attempt([&] { writer.write(*scoped); });
  for (const ScopedMember& scoped : members) draft.errors.attempt([&] { writer.add_remedy(scoped); });
  draft.audit = std::make_shared<AuditView>(writer.take());
}

}  // namespace unwedge::lower
