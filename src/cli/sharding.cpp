#include "cli/sharding.h"

#include "base/phrases.h"
#include "cli/output.h"
#include "report/phrases.h"

namespace unwedge::cli {

ShardIdentity identity_of(const Arguments& arguments, const std::string& fingerprint) {
  return {{report::kVersionField, std::string(UNWEDGE_VERSION)},
          {"the paths", listed(arguments.paths)},
          {"--scenario", listed(arguments.scenarios)},
          {"--set", listed(arguments.settings)},
          {"the text of the specs", fingerprint},
          {"--fairness", arguments.fairness},
          {"--timed", arguments.timed},
          {"--max-states", arguments.max_states.value_or("")},
          {"--no-reduce", arguments.no_reduce},
          {"--keep-going", arguments.keep_going},
          {"--stats", arguments.stats}};
}

ExitCode conclude(const SimulationReport& simulated) {
  print_errors(simulated.errors);
  ExitCode code = simulated.errors.empty() ? ExitCode::Ok : ExitCode::BadInput;
  for (const SimulatedScenario& study : simulated.studies) {
    for (const ExampleRun& example : study.examples) {
      if (example.error) print_errors({*example.error});
    }
    const RunEnding worst = worst_of(study);
    if (worst == RunEnding::Ok) continue;
    code = worse(code, worst == RunEnding::Invalid    ? ExitCode::BadInput
                       : worst <= RunEnding::Livelock ? ExitCode::Finding
                                                      : ExitCode::Incomplete);
  }
  return !simulated.limit ? code : worse(code, ExitCode::Incomplete);
}

}  // namespace unwedge::cli
