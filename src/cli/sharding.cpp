#include "cli/sharding.h"

#include "cli/output.h"
#include "report/phrases.h"

namespace unwedge::cli {

report::ShardIdentity identity_of(const Arguments& arguments, const std::string& fingerprint) {
  return {{report::kVersionField, std::string(UNWEDGE_VERSION)},
          {"the paths", report::listed(arguments.paths)},
          {"--scenario", report::listed(arguments.scenarios)},
          {"--set", report::listed(arguments.settings)},
          {"the text of the specs", fingerprint},
          {"--fairness", arguments.fairness},
          {"--timed", arguments.timed},
          {"--max-states", arguments.max_states.value_or("")},
          {"--no-reduce", arguments.no_reduce},
          {"--keep-going", arguments.keep_going},
          {"--stats", arguments.stats}};
}

ExitCode conclude(const report::SimulationReport& simulated) {
  using report::Ending;
  print_errors(simulated.errors);
  ExitCode code = simulated.errors.empty() ? ExitCode::Ok : ExitCode::BadInput;
  for (const report::Study& study : simulated.studies) {
    for (const report::Example& example : study.examples) {
      if (example.error) print_errors({*example.error});
    }
    const Ending worst = worst_of(study);
    if (worst == Ending::Ok) continue;
    code = worse(code, worst == Ending::Invalid    ? ExitCode::BadInput
                       : worst <= Ending::Livelock ? ExitCode::Finding
                                                   : ExitCode::Incomplete);
  }
  return simulated.limit.empty() ? code : worse(code, ExitCode::Incomplete);
}

}  // namespace unwedge::cli
