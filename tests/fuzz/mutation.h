#pragma once

#include <string>

namespace unwedge::fuzz {

/// Changes whole words, brackets or lines of the text, with pieces of the donor. Most changes of single bytes
/// only break the syntax, and never reach what comes after the parser.
std::string mutated(std::string text, const std::string& donor, unsigned seed);

}  // namespace unwedge::fuzz
