#pragma once

#include <optional>
#include <string>

namespace unwedge::cli {

/// The folder of the examples, incidents and manual that came with this binary, installed or in a checkout.
std::optional<std::string> shipped_files_folder();

}  // namespace unwedge::cli
