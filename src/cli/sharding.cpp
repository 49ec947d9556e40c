#include "cli/sharding.h"

#include "base/phrases.h"
#include "cli/output.h"
#include "cli/search_command.h"

namespace unwedge::cli {

ShardIdentity identity_of(const Arguments& arguments, const std::string& fingerprint) {
  return {{kVersionField, std::string(UNWEDGE_VERSION)},
          {"the paths", listed(arguments.paths)},
          {"--scenario", listed(arguments.scenarios)},
          {"--set", listed(arguments.settings)},
          {"the text of the specs", fingerprint},
          {"--fairness", arguments.fairness},
          {"--timed", arguments.timed},
          {"--max-states", arguments.max_states.value_or("")},
          {"--no-reduce", arguments.no_reduce},
          {"--keep-going", arguments.keep_going},
          {"--stats", arguments.stats},
          {"--strict", arguments.strict}};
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

ExitCode conclude(const TestReport& tested) {
  print_errors(tested.errors);
  ExitCode code = tested.errors.empty() ? ExitCode::Ok : ExitCode::BadInput;
  for (const TestCase& test : tested.cases) {
    if (test.passed()) continue;
    print_errors(test.result);
    const Verdict verdict = test.is_undecided ? Verdict::Incomplete : test.result.verdict;
    code = worse(code, verdict == Verdict::Ok ? ExitCode::Finding : exit_code_of(verdict));
  }
  return code;
}

}  // namespace unwedge::cli
