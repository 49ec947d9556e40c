#pragma once

#include <string>
#include <string_view>

namespace unwedge::report {

/// Lines of text, wrapped at spaces. Whatever goes in comes out safe for a terminal.
class Page {
 public:
  /// Continuation lines are indented as far as `lead` reaches.
  void line(const std::string& lead, std::string_view body = {});
  void heading(const std::string& title);

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

}  // namespace unwedge::report
