#include "engines/runs/end_checker.h"

#include "engines/engine.h"
#include "engines/tuning.h"
#include "system/end_verdict.h"
#include "system/replay.h"

namespace unwedge::runs {
namespace {

/// The own steps, with a goal that always holds, so that ends are sought whatever the properties.
System own_steps_of(const System& system, bool with_timeouts) {
  System own = without_faults(system);
  for (Step& step : own.steps) {
    if (step.kind == Step::Kind::Timeout && !with_timeouts) step.kind = Step::Kind::DormantFault;
  }
  own.properties.add({{}, Property::Kind::Goal, own.expressions.constant(1)});
  return own;
}

}  // namespace

EndChecker::EndChecker(const System& system) : system_(system) {
  for (const StepId id : system.steps.ids()) {
    if (system.steps[id].kind == Step::Kind::Timeout) timeouts_.push_back(id);
  }
}

bool EndChecker::enter(Variant& variant, Walker& walker, bool prefers_good, Work& work) {
  if (variant.ends.contains(walker.fingerprint())) return true;
  if (!variant.model)
    variant.model = std::make_shared<const CompiledSystem>(variant.system, Reductions(), work.budget());
  const Exploration ahead(variant.model,
                          {.keep_going = true,
                           .starts = {walker.state()},
                           .most_work = tuning::kWorkForAnEnd,
                           .with_trace = false},
                          work.budget());
  if (ends_command(ahead.limit())) ahead.require_complete();
  work.spend(200 + system_.steps.size() / 4 + ahead.work());
  if (ahead.limit() || !ahead.is_exhaustive()) return false;

  const Ends& ends = *ahead.ends();
  const End& end = prefers_good ? ends.all().back() : ends.all().front();
  const Finding finding{.verdict = end.verdict, .property = end.property, .end_size = end.size};
  work.spend(end.size * (1 + system_.variables.size() / 32));
  for (const StateId member : ends.members(end))
    variant.ends.emplace(fingerprint_of(ahead.state_space()->state(member)), finding);
  for (const StepId step : ahead.path_to(ends.members(end).front()).steps) walker.take(step, work);
  return true;
}

std::optional<Finding> EndChecker::enter_end(Walker& walker, bool prefers_good, Work& work) {
  if (walker.choices().empty() && timeouts_.empty() && !walker.has_alarm()) {
    const EndVerdict worst =
        judge_end(system_, [&](PropertyId id) { return TruthInEnd{walker.holds(id), walker.holds(id)}; });
    return Finding{
        .verdict = worst.verdict, .property = worst.property, .path = walker.path(), .end_size = 1};
  }
  if (!own_) own_ = {own_steps_of(system_, true)};
  return enter(*own_, walker, prefers_good, work) ? known_end(walker) : std::nullopt;
}

std::optional<Finding> EndChecker::known_end(const Walker& walker) const {
  if (!own_ || !own_->ends.contains(walker.fingerprint())) return std::nullopt;
  Finding finding = own_->ends.at(walker.fingerprint());
  finding.path = walker.path();
  return finding;
}

bool EndChecker::enter_quiet_state(Walker& walker, Work& work) {
  if (walker.choices().empty()) return true;
  if (!prompt_) prompt_ = {own_steps_of(system_, false)};
  return enter(*prompt_, walker, false, work);
}

Finding EndChecker::diagnose(const Walker& walker, bool is_quiet) const {
  Finding finding = unwedge::diagnose(system_, walker.state(), is_quiet, false);
  finding.path = walker.path();
  return finding;
}

}  // namespace unwedge::runs
