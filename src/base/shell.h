#pragma once

#include <string>

namespace unwedge {

/// The word, quoted for a shell if it has to be.
std::string shell_word(const std::string& word);

}  // namespace unwedge
