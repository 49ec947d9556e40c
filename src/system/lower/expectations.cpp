// An `expect` may name a property or a step that exists only under its own settings. So its names are
// checked exactly when the system is lowered with those settings, and otherwise against all that the
// spec declares under any options.

#include "system/lower/expectations.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/names.h"
#include "system/lower/options.h"
#include "system/lower/paths.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

struct DeclaredNames {
  std::set<std::string_view> options;
  std::set<std::string_view> properties;
  std::set<std::string_view> steps = {"sync", "wake", "requeue", "if", "start", "write_fails"};
};

void gather(Draft& draft, const Declarations& declared, DeclaredNames& words) {
  for (const auto& property : declared.properties) words.properties.insert(property.first);
  for (const auto& step : declared.steps) words.steps.insert(step.first);
  for (const auto& [name, declarations] : declared.by_name) {
    for (const Declaration& declaration : declarations) {
      if (declaration.as<syntax::Option>() != nullptr) words.options.insert(name);
      if (const auto* component = declaration.as<syntax::Component>()) {
        gather(draft, declarations_of(draft, {&component->body}, component->parameters), words);
      }
    }
  }
}

void require_among(Draft& draft, const syntax::Name& name, const std::set<std::string_view>& known,
                   std::string_view what) {
  if (!known.contains(name.text))
    draft.errors.fail(names::unknown_in_spec(name, what, {known.begin(), known.end()}));
}

class ExpectationWriter {
 public:
  ExpectationWriter(Draft& draft, bool is_whole) : draft_(draft), is_whole_(is_whole && !draft.errors.any()) {
    const Declarations& declared = *draft.blocks.front().declared;
    gather(draft, declared, words_);
    for (const Declaration& scenario : declared.scenarios) {
      if (!is_whole) gather(draft, declarations_of(draft, {&scenario.as<syntax::Scenario>()->body}), words_);
    }
    for (const Property& property : draft.system.properties) properties_.insert(property.name);
  }

  void write(const ScopedMember& scoped) {
    const auto& written = *scoped.member->as<syntax::Expect>();
    Expectation expectation{.verdict = written.verdict, .span = scoped.member->span, .timed = written.timed};
    for (const syntax::Setting& setting : written.settings) {
      expectation.settings.push_back(setting_of(setting));
      draft_.errors.attempt([&] { check_setting(setting.option, expectation.settings.back()); });
    }
    const bool is_exact = is_whole_ && is_in_force(expectation);
    if (written.property) {
      expectation.property = path_text(draft_, *written.property);
      draft_.errors.attempt([&] { check_property(*written.property, is_exact); });
    }
    expectation.blocked_step = steps_named(written.blocked_step, *scoped.scope, is_exact);
    expectation.cure = steps_named(written.cure, *scoped.scope, is_exact);
    expectation.needed_timeout = steps_named(written.needed_timeout, *scoped.scope, is_exact);
    if (written.cure) {
      require_kind(*written.cure, *expectation.cure, Step::Kind::Remedy, "remedy");
      if (written.verdict != Verdict::Deadlock && written.verdict != Verdict::Livelock)
        draft_.errors.report(written.cure->span, "misplaced", "only a deadlock or a livelock can be cured");
    }
    if (written.needed_timeout) {
      require_kind(*written.needed_timeout, *expectation.needed_timeout, Step::Kind::Timeout, "timeout");
      if (written.verdict != Verdict::Ok)
        draft_.errors.report(written.needed_timeout->span, "misplaced", "only 'ok' can need a timeout");
    }
    draft_.system.expectations.push_back(std::move(expectation));
  }

  void check_given_settings() {
    std::set<std::string_view> in_effect;
    for (const auto& option : draft_.options) in_effect.insert(option.first);
    std::vector<Setting> settings = draft_.settings;
    settings.insert(settings.end(), draft_.scenario_settings.begin(), draft_.scenario_settings.end());
    for (const Setting& setting : settings) {
      if (!setting.span || draft_.errors.any()) continue;
      draft_.errors.attempt([&] {
        require_among(draft_, {setting.name, *setting.span}, is_whole_ ? in_effect : words_.options,
                      "option");
      });
    }
  }

 private:
  bool is_in_force(const Expectation& expectation) const {
    if (expectation.settings.empty()) return draft_.settings.empty();
    return std::ranges::count(draft_.settings, expectation.settings[0].span, &Setting::span) > 0;
  }

  void check_setting(const syntax::Name& name, const Setting& setting) {
    require_among(draft_, name, words_.options, "option");
    const auto option = draft_.options.find(setting.name);
    if (option != draft_.options.end()) setting_value(draft_, *option->second, setting);
  }

  void check_property(const syntax::Expr& path, bool is_exact) {
    if (is_exact) return require_among(draft_, {path_text(draft_, path), path.span}, properties_, "property");
    const syntax::Expr& named = path.kind == syntax::Expr::Kind::Call ? path.operands[0] : path;
    require_among(draft_, named.name, words_.properties, "property");
  }

  std::optional<NamedSteps> steps_named(const std::optional<syntax::Expr>& path, const Scope& scope,
                                        bool is_exact) {
    if (!path) return std::nullopt;
    NamedSteps named{path_text(draft_, *path)};
    const auto find = [&] {
      for (const StepTarget& reached : steps_at(draft_, *path, scope)) named.steps.push_back(reached.step);
      if (!named.steps.empty()) return;
      draft_.errors.fail(path->span, "unknown-step",
                         fmt::format("there is no step '{}' under these options", named.path));
    };
    draft_.errors.attempt([&] {
      if (is_exact) return find();
      require_among(draft_, (path->kind == syntax::Expr::Kind::Call ? path->operands[0] : *path).name,
                    words_.steps, "step");
      draft_.errors.attempt_quietly(find);
    });
    return named;
  }

  void require_kind(const syntax::Expr& path, const NamedSteps& named, Step::Kind kind,
                    std::string_view noun) {
    const auto fits = [&](StepId step) { return draft_.system.steps[step].kind == kind; };
    if (named.steps.empty() || std::ranges::any_of(named.steps, fits)) return;
    draft_.errors.report(path.span, "type-mismatch", fmt::format("'{}' is not a {}", named.path, noun));
  }

  Draft& draft_;
  bool is_whole_;
  DeclaredNames words_;
  std::set<std::string_view> properties_;
};

}  // namespace

void lower_expectations(Draft& draft, const std::vector<ScopedMember>& members, bool is_whole) {
  ExpectationWriter writer(draft, is_whole);
  for (const ScopedMember& scoped : members) {
    if (scoped.member->is<syntax::Expect>()) writer.write(scoped);
  }
  writer.check_given_settings();
}

}  // namespace unwedge::lower
