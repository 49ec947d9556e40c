#include <unordered_set>

#include "commands/scan/findings/advice.h"
#include "commands/scan/findings/emitted_spec.h"
#include "fuzz/harness.h"
#include "language/parser.h"
#include "system/spec.h"

namespace unwedge::fuzz {
namespace {

/// Most inputs ask the same few questions, and lowering one takes far longer than reading a manifest.
void require_lowers(const std::string& text) {
  static std::unordered_set<std::size_t> lowered;
  if (!lowered.insert(std::hash<std::string>()(text)).second) return;
  try {
    Spec::from_text("<scan>", text).lower(std::nullopt);
  } catch (const InputError& error) {
    throw InternalError(std::string("the scan wrote a spec with a mistake: ") + error.what() + text);
  }
}

/// This one has the names from the manifests in it.
void require_parses(const std::string& text) {
  Sources sources;
  std::vector<Diagnostic> errors;
  syntax::parse(sources, sources.add("emitted.uw", text), errors);
  if (!errors.empty())
    throw InternalError("the scan emitted a spec with a mistake: " + render(errors[0]) + text);
}

}  // namespace

/// All of a scan but the searches. Each question is taken to have found a hang.
void manifest(const std::string& bytes) {
  using namespace kubernetes;
  static const Profiles profiles({});
  Manifests manifests;
  read_manifests("fuzz.yaml", bytes, manifests);
  const Cluster cluster(std::move(manifests), profiles, std::nullopt, Circumstances::kDefaultNodes);
  gaps_of(cluster, profiles);
  EmittedSpec emitted(false);
  for (std::size_t index = 0; index < kScenarioNames.size(); ++index) {
    const Circumstances circumstances{static_cast<Scenario>(index)};
    const Scenario scenario = circumstances.scenario;
    const Ask ask = [&](const Question& question) {
      require_lowers(question.builder.text());
      const ScanFinding finding = advice_for(question, scenario);
      require(!finding.places.empty(), "a finding has a place");
      emitted.add(question, scenario, Verdict::Deadlock, &finding);
    };
    if (scenario == Scenario::Drain) ask_about_rolling_drain(cluster, circumstances, ask);
    (scenario <= Scenario::Shutdown ? ask_about_node : ask_about_removal)(cluster, circumstances, ask);
  }
  require_parses(emitted.text());
}

}  // namespace unwedge::fuzz
