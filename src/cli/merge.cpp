#include "commands/merge/merge.h"

#include <filesystem>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "cli/sharding.h"
#include "commands/replay/replay.h"
#include "report/render.h"

namespace unwedge::cli {
namespace {

std::vector<merge::ShardFile> read_shards(const std::vector<std::string>& paths) {
  std::vector<merge::ShardFile> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
      throw InputError("usage", "'" + path + "' is a folder", "name the shards in it, as with FOLDER/*.json");
    files.push_back({path == "-" ? "<stdin>" : path, read_result_file(path)});
  }
  return files;
}

ExitCode run_merge(const Arguments& arguments) {
  constexpr const char* kVersion = UNWEDGE_VERSION;
  require_writable(arguments.output, arguments.paths);
  const auto merged = merge::merge_shards(read_shards(arguments.paths), kVersion);
  if (const auto* simulated = std::get_if<SimulationReport>(&merged)) {
    const ExitCode code = conclude(*simulated);
    write_output(arguments.output, report::render(*simulated, arguments.format));
    return code;
  }
  const auto& tested = std::get<MergedTests>(merged);
  const ExitCode code = conclude(tested.summary);
  write_output(arguments.output, report::render(tested, arguments.format));
  return code;
}

}  // namespace

void add_merge(Commands& commands) {
  commands.add("merge", "Join the shards of `simulate` or `test` into the whole result", run_merge)
      .files("SHARD", "What each shard wrote with --format json, or - for standard input", 1, kMostShards)
      .formats(report::formats_for<SimulationReport>(), "json");
}

}  // namespace unwedge::cli
