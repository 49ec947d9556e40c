#pragma once

#include "cli/arguments.h"
#include "cli/exit_code.h"

namespace unwedge::cli {

/// Parses the command line and runs its command. Nothing is thrown.
ExitCode run(int argc, const char* const* argv);

// One file each. They throw InputError.
ExitCode run_check(const Arguments& arguments);
ExitCode run_test(const Arguments& arguments);
ExitCode run_compare(const Arguments& arguments);
ExitCode run_lint(const Arguments& arguments);
ExitCode run_replay(const Arguments& arguments);
ExitCode run_graph(const Arguments& arguments);
ExitCode run_export(const Arguments& arguments);
ExitCode run_library(const Arguments& arguments);
ExitCode run_init(const Arguments& arguments);

}  // namespace unwedge::cli
