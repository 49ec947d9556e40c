#pragma once

#include <string>

namespace unwedge::syntax {

/// A spec file's bytes in the standard layout. A byte order mark stays, and every line ends as the first
/// does. Imports are not read. Throws InputError if the file does not parse, or is not UTF-8.
std::string format_spec(const std::string& path, const std::string& bytes);

}  // namespace unwedge::syntax
