#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge::report {

/// GitHub takes 65,536 characters. This is in bytes, and leaves room for a few words of the reporter's own.
inline constexpr std::size_t kMostMarkdownBytes = 64'000;

/// GitHub-flavoured Markdown, as blocks that are each whole, so that a page can end after any of them.
class MarkdownPage {
 public:
  /// How much to show.
  struct Detail {
    std::size_t rows;        ///< Of a table or a list.
    std::size_t drawn;       ///< Steps in a diagram. With 0 there are no diagrams.
    std::size_t characters;  ///< Of one name or description.
  };

  /// Has `write` fill pages with less and less detail until one fits. If none does, the last loses blocks.
  /// A page that was shortened says so.
  static std::string fitted(std::size_t most_bytes, const std::function<void(MarkdownPage&)>& write);

  const Detail& detail() const { return detail_; }

  // These turn the user's text into Markdown that shows it as it is.
  std::string text(std::string_view plain) const;
  std::string code(std::string_view plain) const;

  /// A list of plain lines.
  void text_list(std::vector<std::string> lines);

  // These take Markdown, apart from the body of a fence.
  void block(std::string markdown) { blocks_.push_back(std::move(markdown)); }
  void heading(int level, const std::string& title);
  void list(const std::vector<std::string>& items);
  /// The first row is the header.
  void table(const std::vector<std::vector<std::string>>& rows);
  void fence(std::string_view language, const std::string& body);

 private:
  explicit MarkdownPage(Detail detail) : detail_(detail) {}

  Detail detail_;
  std::vector<std::string> blocks_;
};

}  // namespace unwedge::report
