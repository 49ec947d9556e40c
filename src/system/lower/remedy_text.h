#pragma once

// A remedy's description, which is often a command that someone will paste into a shell.

#include <string>
#include <string_view>
#include <vector>

#include "system/lower/draft.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

struct CommandPiece {
  std::string text;
  const Block* instance = nullptr;  ///< If set, `text` is a word in capitals that stands for its real name.
};

/// Fills in the placeholders of a command, each as one word to the shell.
std::vector<CommandPiece> command_pieces(Draft& draft, std::string_view command, const Scope& scope);
/// The same as one text, or as `describe` gives it if it is a sentence.
std::string describe_remedy(Draft& draft, const std::string& description, const Scope& scope);

}  // namespace unwedge::lower
