#include "report/static_page.h"

#include <fmt/core.h>

#include "report/markup.h"
#include "report/viewer.h"

namespace unwedge::report {

std::string static_page(std::string_view title, std::string_view style, std::string_view body) {
  std::string_view shared_style;
  for (const ViewerFile& file : viewer_files()) {
    if (file.name == "page.css") shared_style = file.text;
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>
{}{}</style>
<body>
<main class="page">
{}</main>
</html>
)",
                     markup_text(title), shared_style, style, body);
}

}  // namespace unwedge::report
