#include "system/lower/delays.h"

#include <fmt/core.h>

#include <array>

#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/paths.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using std::chrono::nanoseconds;

using names::Distribution;

/// In the order of names::kDistributions.
constexpr std::array kShapes = {Delay::Shape::Exponential, Delay::Shape::Normal, Delay::Shape::LogNormal,
                                Delay::Shape::Backoff};
static_assert(kShapes.size() == names::kDistributions.size());

const Distribution* distribution_called(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  if (expr.kind != syntax::Expr::Kind::Call || expr.operands[0].kind != syntax::Expr::Kind::Name)
    return nullptr;
  const syntax::Name& name = expr.operands[0].name;
  const Referent own = look_up(draft, name.text, scope);
  const auto* def = own.symbol != nullptr ? own.symbol->declaration.as<syntax::Def>() : nullptr;
  if (def != nullptr && def->parameters) return nullptr;
  if (const Distribution* known = names::find_distribution(name.text)) return known;
  if (own.is_known() || name.text == "len") return nullptr;
  draft.errors.fail(names::unknown_distribution(name));
}

std::map<std::string_view, nanoseconds> parameters_of(Draft& draft, const Distribution& distribution,
                                                      const syntax::Expr& call, const Scope& scope) {
  std::vector<std::string_view> needed = {distribution.first};
  if (!distribution.second.empty()) needed.push_back(distribution.second);
  const std::string usage = distribution.usage();
  std::map<std::string_view, nanoseconds> given;
  for (std::size_t place = 1; place < call.operands.size(); ++place) {
    const syntax::Expr& argument = call.operands[place];
    const bool has_label = argument.kind == syntax::Expr::Kind::Labelled;
    if (!has_label && place > needed.size())
      draft.errors.fail(argument.span, "argument-count", "this is one argument too many", usage);
    const std::string_view name = has_label ? argument.name.text : needed[place - 1];
    if (!distribution.takes(name)) draft.errors.fail(names::unknown_argument(argument, distribution));
    if (!given.emplace(name, duration_of(draft, has_label ? argument.operands[0] : argument, scope)).second)
      draft.errors.fail(argument.span, "argument-count", fmt::format("'{}' is given twice", name), usage);
  }
  for (const std::string_view name : needed) {
    if (given.contains(name)) continue;
    draft.errors.fail(call.span, "argument-count", fmt::format("{} needs its '{}'", distribution.name, name),
                      usage);
  }
  return given;
}

Delay drawn_delay(Draft& draft, const Distribution& distribution, const syntax::Expr& call,
                  const Scope& scope) {
  auto given = parameters_of(draft, distribution, call, scope);
  const Delay::Shape shape = kShapes[&distribution - names::kDistributions.data()];
  Delay delay{given["min"], given.contains("max") ? given["max"] : Delay::kNoLimit, shape};
  if (given[distribution.first] == nanoseconds(0) && shape != Delay::Shape::Normal) {
    draft.errors.fail(call.span, "out-of-range",
                      fmt::format("the '{}' of {} cannot be 0s", distribution.first, distribution.name));
  }
  if (delay.shape == Delay::Shape::Backoff) return delay;
  delay.centre = given[distribution.first];
  delay.spread = given[distribution.second];
  if (delay.shape == Delay::Shape::LogNormal && delay.spread < delay.centre)
    draft.errors.fail(call.span, "out-of-range", "the 99th percentile cannot be less than the median");
  return delay;
}

Delay rate_of(Draft& draft, const syntax::Expr& mean, const Scope& scope) {
  const nanoseconds centre = duration_of(draft, mean, scope);
  if (centre == nanoseconds(0)) draft.errors.fail(mean.span, "out-of-range", "'every' cannot be 0s");
  return {.latest = Delay::kNoLimit, .shape = Delay::Shape::Exponential, .centre = centre, .span = mean.span};
}

class Retimer {
 public:
  explicit Retimer(Draft& draft) : draft_(draft) {}

  void apply(const ScopedMember& scoped) {
    const Scope& scope = *scoped.scope;
    const auto* retime = scoped.member->as<syntax::Retime>();
    const auto* allow = scoped.member->as<syntax::Allow>();
    if (retime != nullptr) set(scoped, retime->path, delay_of(draft_, retime->delay, scope));
    if (allow != nullptr && allow->delay) set(scoped, allow->path, delay_of(draft_, *allow->delay, scope));
    if (allow != nullptr && allow->every) set(scoped, allow->path, rate_of(draft_, *allow->every, scope));
  }

 private:
  /// The higher wins.
  using Rank = std::pair<bool, std::ptrdiff_t>;

  void set(const ScopedMember& scoped, const syntax::Expr& path, const Delay& delay) {
    // What is written further out wins.
    Rank rank{scoped.from_scenario, 0};
    for (const QualifiedName* at = &scoped.scope->block->path; !at->empty(); at = &at->owner()) --rank.second;
    for (const StepTarget& reached : steps_at(draft_, path, *scoped.scope)) {
      Step& step = draft_.system.steps[reached.step];
      if (scoped.member->is<syntax::Allow>()) {
        if (step.kind != Step::Kind::Fault && step.kind != Step::Kind::DormantFault) continue;
      } else if (draft_.pool().constant_value(reached.condition) != 1) {
        draft_.errors.fail(path.span, "not-constant", "a delay cannot be set through a reference",
                           "name the instances that it may refer to");
      }
      const auto [best, is_first] = ranks_.emplace(reached.step, rank);
      if (!is_first && best->second == rank && step.delay != delay) {
        draft_.errors.fail(path.span, "conflicting-delays", fmt::format("{} is given two delays", step.name),
                           "the other is at " + place_text(draft_, *step.delay->span));
      }
      if (rank < best->second) continue;
      best->second = rank;
      step.delay = delay;
      // A request takes as long whatever its answer.
      for (const StepId failure : draft_.refusals[reached.step]) {
        if (draft_.system.steps[failure].is_own()) draft_.system.steps[failure].delay = delay;
      }
    }
  }

  Draft& draft_;
  std::map<StepId, Rank> ranks_;
};

}  // namespace

nanoseconds duration_of(Draft& draft, const syntax::Expr& expr, const Scope& scope) {
  const ExprId duration = evaluate_like(draft, expr, scope, {Term::Kind::Duration}).expr;
  const Value value = require_constant(draft, duration, expr.span, "a duration");
  if (value < 0) draft.errors.fail(expr.span, "out-of-range", "a delay cannot be negative");
  return nanoseconds(value);
}

Delay delay_of(Draft& draft, const syntax::Delay& written, const Scope& scope) {
  Delay delay;
  if (const Distribution* distribution = distribution_called(draft, written.earliest, scope)) {
    if (written.latest) {
      draft.errors.fail(written.span, "out-of-range", "a distribution cannot begin a range",
                        "to bound it, give it 'min:' and 'max:'");
    }
    delay = drawn_delay(draft, *distribution, written.earliest, scope);
  } else {
    delay.earliest = duration_of(draft, written.earliest, scope);
    delay.latest = written.latest ? duration_of(draft, *written.latest, scope) : delay.earliest;
  }
  if (delay.latest < delay.earliest) {
    draft.errors.fail(written.latest ? written.latest->span : written.span, "out-of-range",
                      "this delay ends before it begins");
  }
  delay.span = written.span;
  return delay;
}

void retime_steps(Draft& draft, const std::vector<ScopedMember>& members) {
  Retimer retimer(draft);
  for (const ScopedMember& scoped : members) {
    if (scoped.member->is<syntax::Retime, syntax::Allow>())
      draft.errors.attempt([&] { retimer.apply(scoped); });
  }
}

}  // namespace unwedge::lower
