#pragma once

#include <cctype>
#include <string>

namespace unwedge {

/// The text as it stands at the start of a sentence.
inline std::string with_capital(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace unwedge
