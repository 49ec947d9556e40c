#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/sharding.h"
#include "commands/replay/replay.h"
#include "report/simulation/simulation.h"

namespace unwedge::cli {
namespace {

std::vector<report::ShardFile> read_shards(const std::vector<std::string>& paths) {
  std::vector<report::ShardFile> files;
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
  const auto merged = report::merge_shards(read_shards(arguments.paths), kVersion);
  if (const auto* simulated = std::get_if<SimulationReport>(&merged)) {
    const ExitCode code = conclude(*simulated);
    write_output(arguments.output, report::render(*simulated, arguments.format));
    return code;
  }
  if (arguments.format != "json")
    throw InputError("usage", "the shards of `test` can be merged only into json");
  const auto& tested = std::get<report::MergedTests>(merged);
  ExitCode code = tested.has_errors ? ExitCode::BadInput : ExitCode::Ok;
  for (const Verdict verdict : tested.failures) code = worse(code, exit_code_of_failed_test(verdict));
  write_output(arguments.output, tested.json);
  return code;
}

}  // namespace

void add_merge(Commands& commands) {
  constexpr int kMostFiles = 100'000;
  commands.add("merge", "Join the shards of `simulate` or `test` into the whole result", run_merge)
      .files("SHARD", "What each shard wrote with --format json, or - for standard input", 1, kMostFiles)
      .formats({"json", "text", "markdown", "md", "html"});
}

}  // namespace unwedge::cli
