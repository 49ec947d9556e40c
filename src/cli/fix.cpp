#include "repair/fix.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress_line.h"
#include "report/phrases.h"

namespace unwedge::cli {
namespace {

/// `--output` has its own meaning here, and `--keep-going` and `--stats` have none.
struct FixFlags {
  std::optional<std::string> format;
  std::optional<std::string> output;
  std::optional<std::string> fairness;
  bool no_reduce = false;
};

void require_one_of(const std::string& flag, const std::optional<std::string>& given,
                    const std::vector<std::string>& names) {
  if (given && std::ranges::count(names, *given) == 0)
    throw InputError("usage", fmt::format("{} cannot be '{}'", flag, *given),
                     "give one of: " + report::listed(names));
}

/// An earlier output may be replaced. The spec and what it imports may not.
void require_no_input(const std::string& output, const repair::Subject& subject) {
  std::error_code ignored;
  for (std::size_t index = 0; index < subject.program().files.size(); ++index) {
    if (!std::filesystem::equivalent(subject.sources().path(FileId(index)), output, ignored)) continue;
    throw InputError("usage", fmt::format("--output would overwrite '{}', which is an input", output),
                     "name a new file; or, to change the spec itself, pipe --format diff to `git apply`");
  }
  if (!std::filesystem::is_regular_file(output, ignored)) require_writable(output, {});
}

ExitCode run_fix(Arguments arguments, const FixFlags& flags) {
  require_one_of("--format", flags.format, {"text", "json", "markdown", "md", "diff"});
  require_one_of("--fairness", flags.fairness, {"weak"});
  arguments.fairness = flags.fairness.value_or("");
  arguments.no_reduce = flags.no_reduce;
  if (arguments.paths.front() == "-") await_standard_input();
  CheckOptions options = check_options_of(arguments);
  const std::string& path = arguments.paths.front();
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    throw InputError("usage", fmt::format("'{}' is a folder, and this command takes a file", path));
  const repair::Subject subject(path == "-" ? "<stdin>" : path,
                                path == "-" ? read_standard_input() : syntax::read_spec_file(path),
                                selection_of(arguments));
  const std::optional<std::string> output = flags.output == "/dev/stdout" ? "-" : flags.output;
  if (output) require_no_input(*output, subject);

  const repair::Fixed fixed = [&] {
    ProgressLine progress;
    options.on_progress = progress.listener();
    return repair::fix(subject, options, output);
  }();
  if (fixed.spec) write_verbatim(output, *fixed.spec);
  const std::string rendered = render(fixed.report, flags.format.value_or("text"));
  if (output == "-") {
    print_note(rendered);
  } else {
    write_output(std::nullopt, rendered);
  }
  if (rendered.empty()) print_note(render(fixed.report, "text"));

  using Outcome = report::FixReport::Outcome;
  if (fixed.report.outcome() == Outcome::Incomplete) return ExitCode::Incomplete;
  return fixed.report.outcome() == Outcome::NotFound ? ExitCode::Finding : ExitCode::Ok;
}

}  // namespace

void add_fix(Commands& commands) {
  const auto flags = std::make_shared<FixFlags>();
  commands
      .add("fix", "Propose the smallest changes that make every scenario ok",
           [flags](const Arguments& arguments) { return run_fix(arguments, *flags); })
      .files("FILE", "A spec file, or - for standard input", 1, 1)
      .selection()
      .value("--format", "NAME", flags->format,
             "text (the default), json, markdown, or diff for the best alone")
      .value("-o,--output", "FILE", flags->output, "Write the spec there, with the best proposal applied")
      .value("--fairness", "weak", flags->fairness, "Also reject success that takes luck")
      .limits()
      .flag("--no-reduce", flags->no_reduce, "Visit every state");
}

}  // namespace unwedge::cli
