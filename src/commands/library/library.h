#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "commands/library/result.h"

namespace unwedge {

/// The built-in library's manual, from its source: the whole of it, or the file or component of that name.
/// Throws InputError for a name that it does not have.
LibraryReference library_reference(const std::optional<std::string>& name);

/// The spec that `init` writes. It is built in with the library, and is no part of its manual.
std::string_view starter_spec();

}  // namespace unwedge
