#include "commands/test/test.h"
#include "cli/commands.h"
#include "cli/search_command.h"
#include "cli/sharding.h"
#include "report/formats/shard.h"
#include "report/render.h"

#include <memory>

namespace unwedge::cli {
namespace {

ExitCode run_test(const Arguments& arguments, const std::optional<std::string>& shard_text) {
  const Shard shard = shard_text ? shard_of(*shard_text) : Shard();
  const TestShard part =
      search_as_asked(arguments, [&](const Selection& selection, const CheckOptions& options) {
        return test_shard(selection, options, shard);
      });
  const TestReport& tested = part.report;
  const ExitCode code = conclude(tested);
  write_output(arguments.output,
               shard_text && arguments.format == "json"
                   ? report::shard_json(part, shard, identity_of(arguments, part.fingerprint))
                   : report::render(tested, arguments.format, arguments.verbose));
  return code;
}

}  // namespace

void add_test(Commands& commands) {
  const auto shard = std::make_shared<std::optional<std::string>>();
  commands
      .add("test", "Run the `expect` lines",
           [shard](const Arguments& arguments) { return run_test(arguments, *shard); })
      .paths()
      .selection()
      .value("--shard", "I/N", *shard, "Only this part of the lines; `merge` joins the JSON")
      .formats(report::formats_for<TestReport>())
      .verbose()
      .search()
      .strict();
}

}  // namespace unwedge::cli
