#include "commands/scan/scan.h"

#include <unordered_map>

#include "base/phrases.h"
#include "commands/scan/findings/advice.h"
#include "commands/scan/findings/commands.h"
#include "commands/scan/findings/emitted_spec.h"

namespace unwedge::kubernetes {
namespace {

using Level = ScanFinding::Level;

constexpr std::array<std::string_view, 6> kScenarioDescriptions = {
    "Each node is drained in turn.",   "One node reboots without a drain.",
    "One node shuts down gracefully.", "kubectl delete -f takes the manifests.",
    "Helm uninstalls the release.",    "A namespace is deleted."};

/// Why a scenario is not run unless it is asked for, or "". A chart is not removed with kubectl, and what is
/// no chart is not removed with Helm, so a hang there would be a false alarm.
std::string reason_to_skip(Scenario scenario, const Inventory& inventory) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(inventory.objects(), test); };
  const bool steers_helm = any(
      [](const Object& object) { return object.origin == Object::Origin::Input && !object.is_in_release(); });
  const bool is_rendered = any([](const Object& object) { return !object.source.empty(); });
  const bool has_namespace = any([](const Object& object) { return object.is("Namespace"); });
  const bool is_labelled = any([](const Object& object) {
    return object.labels.contains("helm.sh/chart") ||
           object.body.at("metadata.labels")["app.kubernetes.io/managed-by"].text == "Helm";
  });
  if (scenario == Scenario::HelmUninstall && !steers_helm && !is_rendered && !is_labelled)
    return "The input does not look like a Helm chart";
  const bool is_chart = steers_helm || (is_rendered && !has_namespace);
  return is_chart && (scenario == Scenario::Delete || scenario == Scenario::DeleteNamespace)
             ? "The input is a Helm chart"
             : "";
}

class Scanner {
 public:
  Scanner(const Cluster& cluster, const ScanOptions& options)
      : cluster_(cluster), options_(options), spec_(options.strict), used_(options.config.accepted.size()) {}

  ScanScenario run(Scenario scenario) {
    outcome_ = {std::string(name_of(scenario)),
                std::string(kScenarioDescriptions[static_cast<std::size_t>(scenario)])};
    ids_.clear();
    causes_.clear();
    unanswered_.clear();
    const Circumstances circumstances{scenario, options_.nodes, options_.ordered};
    const Ask ask = [&](const Question& question) { answer(question, scenario); };
    try {
      if (scenario == Scenario::Drain) ask_about_rolling_drain(cluster_, circumstances, ask);
      (scenario <= Scenario::Shutdown ? ask_about_node : ask_about_removal)(cluster_, circumstances, ask);
    } catch (const LimitReached& reached) {
      outcome_.limit = reached.limit;
      unanswered_.emplace_back("the rest of the input");
    }
    const auto failing = std::ranges::find(outcome_.findings, true, &ScanFinding::fails);
    if (!unanswered_.empty()) {
      outcome_.unfinished = fmt::format("{} left no verdict for {}.",
                                        outcome_.limit == Limit::Interrupt
                                            ? "Ctrl-C"
                                            : fmt::format("The limit --{}", name_of(*outcome_.limit)),
                                        listed(unanswered_, 4));
    } else if (outcome_.checks == 0) {
      outcome_.unfinished = "Nothing in the input is modelled for it.";
    }
    outcome_.verdict = failing != outcome_.findings.end() ? failing->verdict
                       : outcome_.unfinished.empty()      ? Verdict::Ok
                                                          : Verdict::Incomplete;
    return std::move(outcome_);
  }

  std::string spec() const { return spec_.text(); }

  /// An acceptance for a scenario that was not run in full may still be needed.
  std::vector<Warning> stale_acceptances(const ScanReport& report) const {
    std::vector<Warning> stale;
    for (std::size_t index = 0; index < used_.size(); ++index) {
      const Acceptance& acceptance = options_.config.accepted[index];
      const Acceptance scenario_part{acceptance.id.substr(0, acceptance.id.find(':'))};
      const bool is_untried = std::ranges::any_of(kScenarioNames, [&](std::string_view name) {
        const auto run = std::ranges::find(report.scenarios, name, &ScanScenario::name);
        return scenario_part.covers(std::string(name)) &&
               (run == report.scenarios.end() ? !options_.scenarios.empty() : run->limit.has_value());
      });
      if (used_[index] || is_untried) continue;
      stale.push_back({"stale-acceptance", fmt::format("No finding has the id {} any more.", acceptance.id),
                       acceptance.location});
    }
    return stale;
  }

 private:
  const CheckResult& result_of(const SpecBuilder& builder) {
    const auto [entry, is_new] = results_.try_emplace(builder.text());
    if (!is_new) return entry->second;
    try {
      const System system = Spec::from_text("<scan>", entry->first).lower(std::nullopt);
      // Most answers are yes, and need no explanation.
      CheckOptions brief = options_.check;
      brief.in_full = false;
      entry->second = check(system, brief);
      if (!entry->second.findings.empty() && !entry->second.incomplete) {
        CheckResult full = check(system, options_.check);
        if (!full.findings.empty()) entry->second = std::move(full);
      }
    } catch (const InputError& error) {
      throw InternalError(
          fmt::format("the scan wrote a spec with a mistake: {}{}", error.what(), entry->first));
    }
    if (entry->second.verdict == Verdict::Invalid)
      throw InternalError("the scan wrote an invalid spec: " + entry->first);
    ++outcome_.searches;
    outcome_.states += entry->second.states;
    return entry->second;
  }

  void answer(const Question& question, Scenario scenario) {
    Budget(options_.check.limits).check_time();
    const CheckResult& result = result_of(question.builder);
    ++outcome_.checks;
    if (result.incomplete) {
      outcome_.limit = result.incomplete->limit;
      unanswered_.push_back(full_title(*question.subject));
    }
    const ScanFinding* finding =
        result.findings.empty() ? nullptr : &record(question, scenario, result.findings[0]);
    if (options_.emit_spec) spec_.add(question, scenario, result.verdict, finding);
  }

  const ScanFinding& record(const Question& question, Scenario scenario, const Explanation& checked) {
    constexpr int kMostExplained = 3;
    ScanFinding finding = advice_for(question, scenario);
    // The same hang can be found with a guess and without, and a guess adds nothing to a certainty.
    const auto earlier = ids_.find(finding.id);
    if (earlier != ids_.end() &&
        (!finding.assumptions.empty() || outcome_.findings[earlier->second].level != Level::Warning)) {
      return outcome_.findings[earlier->second];
    }
    if (earlier != ids_.end()) finding.id += ":certain";
    finding.verdict = checked.verdict;
    finding.level = finding.assumptions.empty() ? Level::Error : Level::Warning;
    for (std::size_t index = 0; index < used_.size(); ++index) {
      if (!options_.config.accepted[index].covers(finding.id)) continue;
      used_[index] = true;
      finding.level = Level::Accepted;
      finding.reason = options_.config.accepted[index].reason;
    }
    finding.fails = finding.level == Level::Error || (finding.level == Level::Warning && options_.strict);
    const Naming naming(question.builder);
    finding.workarounds =
        commands_for(checked.workarounds, naming, cluster_, *question.subject, options_.paths);
    const Object* cause = question.culprit != nullptr ? question.culprit : question.subject;
    auto& [first, count] = causes_[fmt::format(
        "{} {} {} {} {}", finding.hazard, cause->position, static_cast<int>(finding.level),
        question.webhook != nullptr ? question.webhook->name() : "", finding.reason)];
    if (count == 0) first = finding.id;
    if (count > 0) finding.same_as = first;
    if (++count <= kMostExplained) finding.counterexample = naming.named(checked, finding.places[0].location);
    ids_[finding.id] = outcome_.findings.size();
    return outcome_.findings.emplace_back(std::move(finding));
  }

  const Cluster& cluster_;
  const ScanOptions& options_;
  EmittedSpec spec_;
  std::vector<bool> used_;                                ///< For each acceptance.
  std::unordered_map<std::string, CheckResult> results_;  ///< By the text of the spec.

  // Of the scenario that is running.
  ScanScenario outcome_;
  std::unordered_map<std::string, std::size_t> ids_;
  std::unordered_map<std::string, std::pair<std::string, int>> causes_;  ///< The first finding, and how many.
  std::vector<std::string> unanswered_;
};

}  // namespace

void require_known_scenarios(const std::vector<std::string>& names) {
  for (const std::string& name : names)
    require_known(name, {kScenarioNames.begin(), kScenarioNames.end()}, "scenario");
}

Scan scan(Manifests manifests, const ScanOptions& options) {
  require_known_scenarios(options.scenarios);
  ScanReport report{.files = manifests.files,
                    .objects = manifests.objects.size(),
                    .nodes = options.nodes.value_or(Circumstances::kDefaultNodes),
                    .strict = options.strict};
  const Profiles profiles(options.config.profiles);
  const Cluster cluster(std::move(manifests), profiles, options.namespace_name, report.nodes);
  Scanner scanner(cluster, options);
  std::vector<ScanScenario> idle;
  for (std::size_t index = 0; index < kScenarioNames.size(); ++index) {
    const auto scenario = static_cast<Scenario>(index);
    const std::string name(name_of(scenario));
    const bool is_named = std::ranges::count(options.scenarios, name) > 0;
    if (!is_named && !options.scenarios.empty()) continue;
    const bool is_implied = is_named || (options.ordered && scenario == Scenario::Delete);
    if (const std::string reason = is_implied ? "" : reason_to_skip(scenario, cluster.inventory);
        !reason.empty()) {
      report.skipped.push_back({name, fmt::format("{}; --scenario {} runs it.", reason, name)});
      continue;
    }
    ScanScenario outcome = scanner.run(scenario);
    (outcome.checks == 0 && !outcome.limit && !is_named ? idle : report.scenarios)
        .push_back(std::move(outcome));
  }
  // With nothing to check in any scenario, there is no verdict.
  if (report.scenarios.empty()) report.scenarios = std::exchange(idle, {});
  for (const ScanScenario& outcome : idle) {
    report.skipped.push_back({outcome.name, outcome.name == name_of(Scenario::DeleteNamespace)
                                                ? "Nothing is modelled in a namespace that can be deleted."
                                                : outcome.unfinished});
  }
  for (CoverageGap& gap : gaps_of(cluster, profiles))
    report.not_modelled.push_back({std::move(gap.code), std::move(gap.message), gap.location});
  report.stale_acceptances = scanner.stale_acceptances(report);
  return {std::move(report), options.emit_spec ? scanner.spec() : ""};
}

}  // namespace unwedge::kubernetes
