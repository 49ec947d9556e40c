#pragma once

#include <string>

#include "commands/check/check.h"
#include "commands/inputs.h"
#include "commands/replay/result.h"

namespace unwedge {

/// A saved result as UTF-8, from a file or "-" for standard input. Throws InputError.
std::string read_result_file(const std::string& path);

/// Runs the traces saved in the selection's second file against the spec in its first, each with its own
/// scenario and options. The selection's settings win over those. Throws InputError.
ReplayReport replay_all(const Selection& selection, const CheckOptions& options);

}  // namespace unwedge
