#include "system/lower/paths.h"

#include <fmt/core.h>

#include "base/phrases.h"
#include "system/lower/access.h"
#include "system/lower/choices.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/wording.h"

#include <ranges>

namespace unwedge::lower {
namespace {

using Form = syntax::Expr::Kind;
using Kind = Term::Kind;

bool is_cache(const Term& term) {
  return term.symbol != nullptr && term.symbol->declaration.as<syntax::Cache>() != nullptr;
}

/// Opens arrays and references, down to the things that have members.
void spread(Draft& draft, const PathTarget& from, Span span, bool stops_at_cache,
            std::vector<PathTarget>& found) {
  const Term& term = from.term;
  if (term.kind == Kind::None || term.kind == Kind::Missing) return;
  if ((term.kind != Kind::List && term.kind != Kind::Choice) || (stops_at_cache && is_cache(term))) {
    return found.push_back(from);
  }
  draft.errors.charge(span, term.list->items.size());
  Expressions& pool = draft.pool();
  Value index = 0;
  for (const Term& item : term.list->items) {
    const ExprId picked = term.kind == Kind::List ? pool.constant(1)
                                                  : pool.binary(Op::Equal, term.expr, pool.constant(index++));
    spread(draft, {item, pool.all({from.condition, picked})}, span, stops_at_cache, found);
  }
}

std::vector<PathTarget> owners_at(Draft& draft, const syntax::Expr& path, const Scope& scope,
                                  bool stops_at_cache) {
  std::vector<PathTarget> owners;
  for (const PathTarget& reached : follow_path(draft, path, scope))
    spread(draft, reached, path.span, stops_at_cache, owners);
  return owners;
}

class StepFinder {
 public:
  StepFinder(Draft& draft, const syntax::Name& name) : draft_(draft), name_(name) {}

  void search_outwards(const Scope& scope) {
    const auto has_it = [&](const Block& block) { return search(block, "", draft_.pool().constant(1)); };
    if (!names::any_block(scope, has_it)) fail("");
  }

  void search_owner(const PathTarget& owner, Span span) {
    const Term& term = owner.term;
    if (term.kind == Kind::Instance) {
      if (search(*term.block, "", owner.condition)) return;
      fail(term.block->component->name.text);
    }
    if (term.kind != Kind::Process && !is_cache(term)) fail_type(draft_, span, "an instance", term);
    if (search(*term.symbol->block, term.symbol->name() + ".", owner.condition)) return;
    // A controller has these unless it has no key, no write or no cache.
    const bool is_supplied = name_.text == "wake" || name_.text == "write_fails" || name_.text == "sync";
    if (is_supplied && term.symbol->controller != nullptr) return;
    fail(fmt::format("'{}'", term.symbol->name()));
  }

  std::vector<StepTarget> found() const {
    std::vector<StepTarget> steps;
    steps.reserve(conditions_.size());
    for (const auto& [step, conditions] : conditions_) steps.push_back({step, draft_.pool().any(conditions)});
    return steps;
  }

 private:
  /// Returns whether the block has such a step, or would have under other options.
  bool search(const Block& block, const std::string& prefix, ExprId condition) {
    if (const auto steps = block.steps.find(prefix + name_.text); steps != block.steps.end()) {
      draft_.errors.charge(name_.span, steps->second.size());
      for (const StepId step : steps->second) conditions_[step].push_back(condition);
      return true;
    }
    const Declarations& declared = prefix.empty() ? *block.declared : declared_in_process(block, prefix);
    if (declared.steps.contains(name_.text)) return true;
    for (const auto& known : block.steps) {
      if (known.first.starts_with(prefix)) similar_.push_back(known.first.substr(prefix.size()));
    }
    for (const auto& known : declared.steps) similar_.emplace_back(known.first);
    return false;
  }

  const Declarations& declared_in_process(const Block& block, std::string_view prefix) const {
    const auto* process =
        block.symbols.at(prefix.substr(0, prefix.size() - 1))->declaration.as<syntax::Process>();
    return process != nullptr ? declarations_of(draft_, {&process->body}) : nothing_;
  }

  [[noreturn]] void fail(std::string_view owner) {
    names::NameError error = names::unknown_step(name_, owner, similar_);
    // A process with a mistake may have lost the step.
    if (draft_.has_broken_process && error.hint.empty()) throw AlreadyReported();
    draft_.errors.fail(std::move(error));
  }

  Draft& draft_;
  const syntax::Name& name_;
  const Declarations nothing_;
  std::map<StepId, std::vector<ExprId>> conditions_;
  std::vector<std::string> similar_;
};

/// `delete(project)`, as reports print it. A label is a name as it is written, or else whatever it stands
/// for.
std::vector<StepTarget> copies_at(Draft& draft, const syntax::Expr& path, const Scope& scope) {
  const syntax::Expr& named = path.operands[0];
  if (named.kind == Form::Call) draft.errors.fail(path.span, "unknown-step", "a step has one list of labels");
  std::vector<StepTarget> steps = steps_at(draft, named, scope);
  Labels labels;
  for (const syntax::Expr& label : path.operands | std::views::drop(1)) {
    std::optional<QualifiedName> name;
    draft.errors.attempt_quietly([&] { name = argument_name(draft, evaluate(draft, label, scope)); });
    labels.push_back(name ? *name : simple_name(path_text(draft, label)));
  }
  const std::string as_written = path_text(draft, path).substr(path_text(draft, named).size());
  std::vector<std::string> copies;
  std::erase_if(steps, [&](const StepTarget& reached) {
    const QualifiedName& name = draft.system.steps[reached.step].path;
    const QualifiedName bare = name.without_arguments();
    copies.push_back(name.text());
    return name.text_after(bare) != as_written && name.text() != bare.with_arguments(labels).text();
  });
  if (steps.empty() && !copies.empty()) {
    draft.errors.fail(path.span, "unknown-step",
                      fmt::format("there is no step '{}' under these options", path_text(draft, path)),
                      "the steps of that name are " + listed(copies, 4));
  }
  return steps;
}

}  // namespace

std::vector<PathTarget> follow_path(Draft& draft, const syntax::Expr& path, const Scope& scope) {
  std::vector<PathTarget> reached;
  if (path.kind == Form::Member) {
    for (const PathTarget& owner : owners_at(draft, path.operands[0], scope, false)) {
      reached.push_back({member_of(draft, owner.term, path.name), owner.condition});
    }
  } else if (path.kind == Form::Index) {
    for (const PathTarget& array : follow_path(draft, path.operands[0], scope)) {
      const Term element = element_of(draft, array.term, path.operands[1], scope, path.operands[0].span);
      reached.push_back({collapse(draft, element, path.span), array.condition});
    }
  } else {
    reached.push_back({evaluate(draft, path, scope), draft.pool().constant(1)});
  }
  return reached;
}

std::vector<PathTarget> leaves_at(Draft& draft, const syntax::Expr& path, const Scope& scope) {
  return owners_at(draft, path, scope, false);
}

std::vector<InstanceId> instances_at(Draft& draft, const syntax::Expr& path, const Scope& scope) {
  std::vector<InstanceId> instances;
  for (const PathTarget& owner : owners_at(draft, path, scope, false)) {
    if (owner.term.kind != Kind::Instance) fail_type(draft, path.span, "an instance", owner.term);
    instances.push_back(owner.term.block->id);
  }
  return instances;
}

std::vector<StepTarget> steps_at(Draft& draft, const syntax::Expr& path, const Scope& scope) {
  if (path.kind == Form::Call) return copies_at(draft, path, scope);
  StepFinder finder(draft, path.name);
  if (path.kind == Form::Name) {
    finder.search_outwards(scope);
  } else if (path.kind == Form::Member) {
    for (const PathTarget& owner : owners_at(draft, path.operands[0], scope, path.name.text == "sync")) {
      finder.search_owner(owner, path.operands[0].span);
    }
  } else {
    draft.errors.fail(path.span, "unknown-step", "expected a path that ends in the name of a step");
  }
  return finder.found();
}

}  // namespace unwedge::lower
