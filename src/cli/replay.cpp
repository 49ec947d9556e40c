#include "check/replay.h"

#include "cli/commands.h"
#include "cli/search_command.h"

namespace unwedge::cli {

ExitCode run_replay(const Arguments& arguments) {
  const report::ReplayReport replayed = search_as_asked(arguments, replay_all);
  ExitCode code = ExitCode::Ok;
  for (const report::Replay& replay : replayed.replays) {
    if (replay.divergence) code = worse(code, ExitCode::Finding);
    if (replay.incomplete) code = worse(code, ExitCode::Incomplete);
  }
  write_output(arguments.output, render(replayed, arguments.format));
  return code;
}

}  // namespace unwedge::cli
