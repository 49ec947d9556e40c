#pragma once

#include <functional>
#include <string>
#include <vector>

#include "language/syntax.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/system.h"

namespace unwedge::lower {

/// Calls `visit` for each combination of the binders' elements, with the labels that tell them apart.
void for_each_binding(Draft& draft, const std::vector<syntax::Binder>& binders, const Scope& scope,
                      const Labels& labels, const std::function<void(const Scope&, const Labels&)>& visit);

Step::Kind kind_of(const syntax::Step& written);
/// Appends the `from` states and the `when` to the step's guard.
void add_guard(Draft& draft, const syntax::Step& written, const Scope& scope, Step& step);
/// Adds all that is written after the step's name. The effects have the marks of requests.h.
void add_body(Draft& draft, const syntax::Step& written, const Scope& scope, ProcessVariables* running,
              Step& step);

/// Adds the step to the system, as one that `needs`, `on` and `allow` find in `block` under `key`.
StepId add_step(Draft& draft, Step step, Block& block, const std::string& key);

/// For each rule in the guard, a step that has the `effects` where that rule refuses the attempt.
std::vector<Step> refusals_of(Draft& draft, const Step& attempt, const QualifiedName& name,
                              const std::vector<Effect>& effects);

void lower_free_step(Draft& draft, const ScopedMember& scoped);
void lower_cache_sync(Draft& draft, const ScopedMember& scoped, const Symbol& cache);

}  // namespace unwedge::lower
