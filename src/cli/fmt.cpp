#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/commands.h"
#include "cli/output.h"
#include "commands/inputs.h"
#include "commands/spec_files.h"
#include "language/format/format.h"
#include "language/program.h"

namespace unwedge::cli {
namespace {

/// Replacing a file asks only for its folder's permission, and would get round the file's own.
void require_rewritable(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  const bool is_file = std::filesystem::is_regular_file(status);
  const bool is_marked = (static_cast<unsigned>(status.permissions()) & 0222U) == 0;
  if (is_file && !is_marked && access(path.c_str(), W_OK) == 0) return;
  throw InputError(
      "unwritable-output",
      fmt::format("cannot write '{}': it is {}", path, is_file ? "read-only" : "not a regular file"),
      "`unwedge fmt -` formats standard input to standard output");
}

/// Returns whether the file was in the standard layout already.
bool format_file(const std::string& path, bool only_checks) {
  const bool is_stream = path == "-";
  const std::string name = is_stream ? "<stdin>" : path;
  const std::string before = is_stream ? read_standard_input() : syntax::read_spec_file(path);
  const std::string after = syntax::format_spec(name, before);
  if (is_stream && !only_checks) {
    write_verbatim(std::nullopt, after);
  } else if (after != before) {
    if (!only_checks) {
      require_rewritable(path);
      write_verbatim(path, after);
    }
    write_output(std::nullopt, printable(name) + "\n");
  }
  return after == before;
}

ExitCode run_fmt(const Arguments& arguments, bool only_checks) {
  if (arguments.paths.size() > 1 && std::ranges::count(arguments.paths, "-") > 0) {
    throw InputError("usage", "`fmt` takes either - or files, and not both");
  }
  ExitCode code = ExitCode::Ok;
  const auto carrying_on = [&](const auto& work) {
    try {
      work();
    } catch (const InputError& error) {
      print_errors(error.diagnostics());
      code = ExitCode::BadInput;
    }
  };
  for (const std::string& path : arguments.paths) {
    std::error_code ignored;
    const bool is_folder = path != "-" && std::filesystem::is_directory(path, ignored);
    carrying_on([&] {
      for (const std::string& file : is_folder ? spec_files_in(path) : std::vector{path}) {
        carrying_on([&] {
          if (!format_file(file, only_checks) && only_checks) code = worse(code, ExitCode::Finding);
        });
      }
    });
  }
  return code;
}

}  // namespace

void add_fmt(Commands& commands) {
  const auto only_checks = std::make_shared<bool>(false);
  commands
      .add("fmt", "Rewrite spec files in the standard layout, and list those that change",
           [only_checks](const Arguments& arguments) { return run_fmt(arguments, *only_checks); })
      .paths()
      .flag("--check", *only_checks, "Change nothing, and exit with 1 if a file would change");
}

}  // namespace unwedge::cli
