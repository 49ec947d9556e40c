#include "system/lower/remedy_text.h"

#include <cctype>

#include "base/shell.h"
#include "system/lower/wording.h"
#include "system/risk.h"

namespace unwedge::lower {
namespace {

/// "NODES_0_AGENT" for "nodes[0].agent".
std::string in_capitals(std::string_view path) {
  std::string word;
  for (const unsigned char letter : path) {
    if (std::isalnum(letter) != 0) {
      word += static_cast<char>(std::toupper(letter));
    } else if (!word.ends_with('_')) {
      word += '_';
    }
  }
  if (word.ends_with('_')) word.pop_back();
  return word;
}

/// Follows the quotes of a command as a shell does.
class Quoting {
 public:
  void read(std::string_view text) {
    for (const char letter : text) {
      if (std::exchange(is_escaped_, false) || open_ == '#') continue;
      if (letter == '\\' && open_ != '\'') {
        is_escaped_ = true;
      } else if (letter == open_) {
        open_ = 0;
      } else if (open_ == 0 && (letter == '\'' || letter == '"' || (letter == '#' && previous_ == ' '))) {
        open_ = letter;
      }
      previous_ = letter;
    }
  }

  /// The text, so that it stays text at this place.
  std::string literal(const std::string& text) const {
    const std::string word = shell_word(text);
    if (open_ == '#' || (open_ != 0 && word == text)) return text;
    return open_ == 0 ? word : open_ + word + open_;
  }

 private:
  char open_ = 0;  ///< The quote that is open, or '#' in a comment.
  char previous_ = ' ';
  bool is_escaped_ = false;
};

}  // namespace

std::vector<CommandPiece> command_pieces(Draft& draft, std::string_view command, const Scope& scope) {
  std::vector<CommandPiece> pieces;
  Quoting quoting;
  for_each_piece(draft, command, scope, [&](const std::string& text, const Term* filled) {
    if (filled == nullptr) {
      quoting.read(text);
      pieces.push_back({text});
    } else if (filled->kind == Term::Kind::Instance) {
      pieces.push_back({in_capitals(text), filled->block});
    } else {
      pieces.push_back({quoting.literal(text)});
    }
  });
  return pieces;
}

std::string describe_remedy(Draft& draft, const std::string& description, const Scope& scope) {
  if (!is_command(description)) return describe(draft, description, scope);
  std::string command;
  for (const CommandPiece& piece : command_pieces(draft, description, scope)) command += piece.text;
  return command;
}

}  // namespace unwedge::lower
