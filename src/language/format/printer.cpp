// The author chooses where lines break, and the printer chooses the spaces and the indentation. It works on
// tokens, and asks the parser only where items and operands begin, so new syntax needs no rule here. Lines
// are never joined: what a `///` comment describes, and one use of `needs`, depend on where they end.

#include "language/format/printer.h"

#include <algorithm>

#include "language/limits.h"

namespace unwedge::syntax {
namespace {

constexpr std::size_t kLevel = 2;

bool opens(const Piece& piece) {
  return piece.is("{") || piece.is("(") || piece.is("[");
}

bool closes(const Piece& piece) {
  return piece.is("}") || piece.is(")") || piece.is("]");
}

/// A block is on one line, or else its braces share no line with its tokens.
void unfold_blocks(std::vector<Piece>& pieces) {
  struct Open {
    std::size_t line;
    Piece* first = nullptr;  ///< Its first token, if that is on the same line.
  };
  std::vector<Open> open;
  std::size_t line = 0;
  std::size_t last_token_line = 0;
  for (Piece& piece : pieces) {
    line += piece.line_ends;
    if (piece.token == nullptr) continue;
    if (!open.empty() && open.back().line == line && open.back().first == nullptr) open.back().first = &piece;
    if (piece.is("{")) open.push_back({line});
    if (piece.is("}")) {
      if (open.back().line != line && open.back().first != nullptr) open.back().first->line_ends = 1;
      if (open.back().line != line && last_token_line == line) piece.line_ends = 1;
      open.pop_back();
    }
    last_token_line = line;
  }
}

std::string_view without_trailing_space(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

class Printer {
 public:
  Printer(std::vector<Piece> pieces, std::string_view line_end)
      : pieces_(std::move(pieces)), ahead_(pieces_.size() + 1), line_end_(line_end) {
    unfold_blocks(pieces_);
    look_ahead();
  }

  std::string run() {
    for (at_ = 0; at_ < pieces_.size() && text_.size() <= limits::kFileBytes; ++at_) {
      const Piece& piece = pieces_[at_];
      if (at_ == 0 || piece.line_ends > 0) {
        begin_line();
      } else {
        text_.append(spaces_before(piece), ' ');
      }
      if (piece.token == nullptr) {
        write_comment(piece);
      } else {
        write_token(piece);
      }
    }
    if (!text_.empty()) text_ += line_end_;
    return std::move(text_);
  }

 private:
  /// What follows a place in the file.
  struct Ahead {
    std::size_t token = SIZE_MAX;  ///< The first token from here on.
    bool on_this_line = false;     ///< Whether no line ends before it.
    bool block = false;            ///< Whether the item goes on to a block.
  };

  /// The file, or what is inside one pair of brackets.
  struct Frame {
    bool is_block = true;
    std::size_t outer = 0;   ///< The indentation of its closing bracket.
    std::size_t inner = 0;   ///< That of its items or entries.
    std::size_t anchor = 0;  ///< That of the line which the present item or entry hangs from.
    bool has_items = false;  ///< An enum has none.
    bool is_labelled = false;
    int questions = 0;  ///< Each `?` that waits for its `:`.
  };

  void look_ahead() {
    for (std::size_t at = pieces_.size(); at-- > 0;) {
      const Piece& piece = pieces_[at];
      const Ahead& later = ahead_[at + 1];
      const bool item_ends =
          piece.is("}") || (later.token != SIZE_MAX && pieces_[later.token].token->begins_item);
      ahead_[at] =
          piece.token != nullptr
              ? Ahead{at, true, piece.is("{") || (later.block && !item_ends)}
              : Ahead{later.token, later.on_this_line && pieces_[at + 1].line_ends == 0, later.block};
    }
  }

  bool last_is(std::string_view symbol) const { return last_ != nullptr && last_->is(symbol); }
  bool is_followed_by(std::size_t at, std::string_view symbol) const {
    return ahead_[at + 1].token != SIZE_MAX && pieces_[ahead_[at + 1].token].is(symbol);
  }
  bool begins_failure(std::size_t at) const {
    return pieces_[at].is("or") && !pieces_[at].token->begins_operand &&
           (is_followed_by(at, "fault") || is_followed_by(at, "refused"));
  }

  void begin_line() {
    if (at_ > 0) {
      text_ += line_end_;
      const Piece& before = pieces_[at_ - 1];
      const bool is_padding = opens(before) || (closes(pieces_[at_]) && before.token != nullptr);
      if (pieces_[at_].line_ends > 1 && !is_padding) text_ += line_end_;
    }
    line_has_token_ = false;
    indent_ = indentation();
    text_.append(indent_, ' ');
  }

  /// A comment is indented like the token after it, unless that ends the comment's block.
  std::size_t indentation() const {
    const Frame& frame = frames_.back();
    const Ahead& ahead = ahead_[at_];
    if (ahead.token == SIZE_MAX) return 0;
    const Piece& next = pieces_[ahead.token];
    if (closes(next)) return ahead.on_this_line ? frame.outer : frame.inner;
    if (!frame.is_block)
      return frame.is_labelled ? std::max(frame.inner, frame.anchor + kLevel) : frame.inner;
    if (next.token->begins_item || !frame.has_items || next.is(";")) return frame.inner;
    if (begins_failure(ahead.token)) return frame.inner + kLevel;
    if (next.is("{") || last_is("}")) return frame.anchor;
    // The rest of a heading must not line up with the block below it.
    return frame.anchor + (ahead.block ? 2 * kLevel : kLevel);
  }

  std::size_t spaces_before(const Piece& piece) const {
    const Piece& before = pieces_[at_ - 1];
    // The author may have lined comments up.
    if (piece.token == nullptr && piece.text.starts_with("//"))
      return std::max<std::size_t>(piece.gap.size(), 1);
    if (before.is("(") || before.is("[")) return 0;
    if (piece.is(")") || piece.is("]") || piece.is(",") || piece.is(";")) return 0;
    if (piece.token == nullptr || before.token == nullptr) return 1;
    return is_attached(before, piece) ? 0 : 1;
  }

  bool is_attached(const Piece& before, const Piece& piece) const {
    if (piece.token->begins_item) return false;
    if (before.is(".") || before.is("..") || piece.is(".") || piece.is("..") || last_is_sign_) return true;
    if (piece.is(":")) return frames_.back().questions == 0;
    if (piece.is("}")) return before.is("{");
    if (piece.token->begins_operand) return before.is("]");  // As in `[3]Node()`.
    if (!piece.is("(") && !piece.is("[")) return false;
    return before.token->kind != Token::Kind::Symbol || closes(before);
  }

  void write_token(const Piece& piece) {
    text_ += piece.text;
    Frame& frame = frames_.back();
    if (piece.token->begins_item) {
      frame.anchor = frame.inner;
      frame.has_items = true;
    } else if (frame.is_block && begins_failure(at_) && !line_has_token_) {
      frame.anchor = indent_;
    } else if (!frame.is_block && (last_is(",") || last_is("("))) {
      frame.anchor = indent_;
      frame.is_labelled = is_followed_by(at_, ":");
    }
    if (piece.is(",")) frame.is_labelled = false;
    if (piece.is("?")) ++frame.questions;
    if (piece.is(":") && frame.questions > 0) --frame.questions;
    last_is_sign_ = piece.is("!") || (piece.is("-") && (piece.token->begins_operand || last_is("=")));
    last_ = &piece;
    line_has_token_ = true;
    if (opens(piece)) frames_.push_back(frame_opened_by(piece));
    if (closes(piece)) frames_.pop_back();
  }

  Frame frame_opened_by(const Piece& bracket) const {
    const Frame& around = frames_.back();
    if (bracket.is("{")) return {true, around.anchor, around.anchor + kLevel};
    const bool hangs = pieces_[at_ + 1].line_ends == 0 && ahead_[at_ + 1].on_this_line;
    const std::size_t least = hangs && ahead_[at_].block ? frames_[block_depth()].anchor + 2 * kLevel : 0;
    return {false, indent_, std::max(least, indent_ + kLevel)};
  }

  std::size_t block_depth() const {
    std::size_t depth = frames_.size() - 1;
    while (!frames_[depth].is_block) --depth;
    return depth;
  }

  /// The later lines of a block comment move with its first, if they all can.
  void write_comment(const Piece& comment) {
    const std::vector<std::string_view> lines = lines_of(comment.text);
    const bool moves = (at_ == 0 || comment.line_ends > 0) &&
                       std::all_of(lines.begin() + 1, lines.end(), [&](std::string_view line) {
                         return line.starts_with(comment.gap) || without_trailing_space(line).empty();
                       });
    text_ += without_trailing_space(lines[0]);
    for (std::size_t at = 1; at < lines.size() && text_.size() <= limits::kFileBytes; ++at) {
      const std::string_view line = without_trailing_space(lines[at]);
      text_ += line_end_;
      if (moves && !line.empty()) {
        text_.append(indent_, ' ').append(line.substr(comment.gap.size()));
      } else {
        text_ += line;
      }
    }
  }

  std::vector<Piece> pieces_;
  std::vector<Ahead> ahead_;
  std::string_view line_end_;
  std::vector<Frame> frames_{1};
  std::size_t at_ = 0;
  std::size_t indent_ = 0;       ///< Of the line being written.
  const Piece* last_ = nullptr;  ///< The last token.
  bool last_is_sign_ = false;
  bool line_has_token_ = false;
  std::string text_;
};

}  // namespace

std::string print(std::vector<Piece> pieces, std::string_view line_end) {
  return Printer(std::move(pieces), line_end).run();
}

}  // namespace unwedge::syntax
